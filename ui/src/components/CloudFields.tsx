import { useQuery } from "@tanstack/react-query";
import { desktop } from "../ipc/commands";
import { type BucketOption, cloudOf } from "../wording/clouds";
import { Field } from "./Fields";
import { SelectField } from "./Select";

const TYPED: Record<Exclude<BucketOption, "profile">, { label: string; placeholder: string }> = {
  endpoint: { label: "Endpoint", placeholder: "Only for a compatible service or an emulator" },
  region: { label: "Region", placeholder: "Automatic" },
  account: { label: "Storage account", placeholder: "From the environment" },
  project: { label: "Project", placeholder: "Only where the requester pays" },
};

type Values = Record<BucketOption, string>;
type Props = { address: string; values: Values; set: (change: Partial<Values>) => void };

/** What the cloud of a bucket's address can be told. Shows nothing until the address names one. */
export function CloudFields({ address, values, set }: Props) {
  const cloud = cloudOf(address);
  if (!cloud) return null;
  const field = (option: BucketOption) => {
    const bound = { value: values[option], onChange: (value: string) => set({ [option]: value }) };
    return option === "profile" ? (
      <ProfileField key={option} {...bound} />
    ) : (
      <Field key={option} {...TYPED[option]} {...bound} />
    );
  };
  return (
    <>
      <div className="field-row">{cloud.options.filter((option) => option !== "endpoint").map(field)}</div>
      {field("endpoint")}
    </>
  );
}

export function ProfileField({ value, onChange }: { value: string; onChange: (profile: string) => void }) {
  const found = useQuery({ queryKey: ["AWS profiles"], queryFn: desktop.awsProfiles }).data ?? [];
  const profiles = [...new Set(["", ...found, value])];
  return (
    <SelectField
      label="Profile"
      value={value}
      options={profiles.map((profile) => [profile, profile || "Automatic"])}
      onChange={onChange}
    />
  );
}
