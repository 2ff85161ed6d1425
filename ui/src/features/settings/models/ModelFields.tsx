import { ProfileField } from "../../../components/CloudFields";
import { Disclosure } from "../../../components/Disclosure";
import { Field } from "../../../components/Fields";
import { KeyFields } from "../../../components/KeyFields";
import { PickButton } from "../../../components/PickButton";
import type { Model, Role } from "../../../ipc/types";
import { type Draft, LARGEST_NUMBER, type Typed } from "./draft";
import { needsName } from "./roles";

type Props = {
  job: Role;
  draft: Draft;
  set: (change: Partial<Draft>) => void;
  /** What the draft comes to, with the defaults of its blank fields. */
  preview?: Model;
  saved?: Model;
};

const NUMBER = { type: "number", min: 1, max: LARGEST_NUMBER };

export function ModelFields({ job, draft, set, preview, saved }: Props) {
  const bound = (field: Typed) => ({ value: draft[field], onChange: (value: string) => set({ [field]: value }) });
  if (draft.provider === "local") {
    return (
      <Field
        label="Model"
        placeholder={preview?.model}
        hint="The name of a sentence-transformers model on Hugging Face, or a folder that holds one."
        {...bound("model")}
      >
        <PickButton onPick={(model) => set({ model })} />
      </Field>
    );
  }
  const isBedrock = draft.provider === "bedrock";
  const server = (
    <Field label="Server address" placeholder={isBedrock ? "Amazon’s own" : (preview?.url ?? "")} {...bound("url")} />
  );
  return (
    <>
      <div className="field-row">
        {!isBedrock && server}
        <Field
          label="Model"
          placeholder={needsName(job) ? "Its name on the server" : preview?.model}
          required={needsName(job)}
          {...bound("model")}
        />
      </div>
      {isBedrock ? (
        <div className="field-row">
          <ProfileField {...bound("profile")} />
          <Field label="Region" placeholder="Automatic" {...bound("region")} />
        </div>
      ) : (
        <KeyFields label="API key" value={draft.key} saved={saved} onChange={(key) => set({ key })} />
      )}
      <Disclosure>
        {isBedrock && server}
        <div className="field-row">
          <Field label="Requests a minute" placeholder="No limit" {...NUMBER} {...bound("requests_per_minute")} />
          {job === "embeddings" && (
            <Field label="Dimensions" placeholder="The model’s" {...NUMBER} {...bound("dimensions")} />
          )}
          {(job === "embeddings" || job === "chat") && (
            <Field label="Context, in tokens" placeholder="Automatic" {...NUMBER} {...bound("context_tokens")} />
          )}
        </div>
      </Disclosure>
    </>
  );
}
