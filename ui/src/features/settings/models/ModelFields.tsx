import { Disclosure } from "../../../components/Disclosure";
import { KeyFields } from "../../../components/KeyFields";
import { OptionField, OptionFields } from "../../../components/OptionFields";
import type { Typed } from "../../../components/options";
import { PickButton } from "../../../components/PickButton";
import type { Model, Role } from "../../../ipc/types";
import { named } from "../../../state/catalog";
import type { Draft } from "./draft";

type Props = {
  job: Role;
  draft: Draft;
  set: (change: Partial<Draft>) => void;
  /** The model that the draft would set, with defaults for its blank fields. */
  preview?: Model;
  saved?: Model;
};

export function ModelFields({ job, draft, set, preview, saved }: Props) {
  const { provider, specs, options } = draft;
  const bound = { typed: options, set: (change: Typed) => set({ options: { ...options, ...change } }) };
  const field = (name: string) => ({ spec: named(specs, name), ...bound });
  if (provider.api === "local") {
    const hint = "The name of a sentence-transformers model on Hugging Face, or a folder that holds one.";
    return (
      <OptionField {...field("model")} placeholder={preview?.model} hint={hint}>
        <PickButton onPick={(model) => bound.set({ model })} />
      </OptionField>
    );
  }
  const needsName = provider.roles.some(([role, model]) => role === job && model === null);
  const others = specs.filter(({ name }) => name !== "url" && name !== "model");
  const server = <OptionField {...field("url")} placeholder={provider.default_url ?? "The provider’s own"} />;
  return (
    <>
      <div className="field-row">
        {provider.default_url && server}
        <OptionField
          {...field("model")}
          placeholder={needsName ? "Its name on the server" : preview?.model}
          required={needsName}
        />
      </div>
      <OptionFields specs={others.filter(({ advanced }) => !advanced)} {...bound} />
      {provider.secret && (
        <KeyFields label={provider.secret.label} value={draft.key} saved={saved} onChange={(key) => set({ key })} />
      )}
      <Disclosure>
        {!provider.default_url && server}
        <OptionFields specs={others.filter(({ advanced }) => advanced)} {...bound} />
      </Disclosure>
    </>
  );
}
