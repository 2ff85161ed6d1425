import { useQuery } from "@tanstack/react-query";
import { Callout } from "../../../components/Callout";
import { Field } from "../../../components/Fields";
import { SelectField } from "../../../components/Select";
import { engine } from "../../../ipc/engine";
import type { Connector } from "../../../ipc/types";
import { type BucketOption, cloudOf } from "./clouds";
import type { Form } from "./draft";

const TYPED: Record<Exclude<BucketOption, "profile">, { label: string; placeholder: string }> = {
  endpoint: { label: "Endpoint", placeholder: "Only for a compatible service or an emulator" },
  region: { label: "Region", placeholder: "Automatic" },
  account: { label: "Storage account", placeholder: "From the environment" },
  project: { label: "Project", placeholder: "Only where the requester pays" },
};
const ANY_CLOUD = "Headwater uses the sign-in that your cloud’s own tools have on this computer.";

export function BucketFields({ draft, set, connector }: Form & { connector?: Connector }) {
  const cloud = cloudOf(draft.root);
  const field = (option: BucketOption) =>
    option === "profile" ? (
      <ProfileField key={option} draft={draft} set={set} />
    ) : (
      <Field key={option} {...TYPED[option]} value={draft[option]} onChange={(value) => set({ [option]: value })} />
    );
  return (
    <>
      <Field
        label="Bucket address"
        placeholder="s3://bucket/folder"
        hint={cloud?.name ?? "Start with s3:// (Amazon and compatible), gs:// (Google) or az:// (Azure)."}
        autoFocus={!connector}
        value={draft.root}
        onChange={(root) => set({ root })}
      />
      {cloud && <div className="field-row">{cloud.options.filter((option) => option !== "endpoint").map(field)}</div>}
      {cloud && field("endpoint")}
      <Callout
        tone="plain"
        message="No key is typed or stored here."
        remedy={`${cloud?.credentials ?? ANY_CLOUD} A public bucket needs none.`}
      />
    </>
  );
}

function ProfileField({ draft, set }: Form) {
  const found = useQuery({ queryKey: ["AWS profiles"], queryFn: engine.awsProfiles }).data ?? [];
  const profiles = [...new Set(["", ...found, draft.profile])];
  return (
    <SelectField
      label="Profile"
      value={draft.profile}
      options={profiles.map((profile) => [profile, profile || "Automatic"])}
      onChange={(profile) => set({ profile })}
    />
  );
}
