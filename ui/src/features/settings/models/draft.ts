import { type Key, keyChange, keyOf } from "../../../components/KeyFields";
import { optionsFor, patchOf, type Typed, typedOf } from "../../../components/options";
import type { Model, ModelChange, ModelProvider, OptionSpec, Role } from "../../../ipc/types";

export type Draft = { provider: ModelProvider; specs: OptionSpec[]; options: Typed; key: Key };

/** The draft is blank, unless `saved` is of this provider. */
export function draftOf(provider: ModelProvider, role: Role, saved?: Model): Draft {
  const own = saved?.provider === provider.name ? saved : undefined;
  const specs = optionsFor(provider.options, role).filter(({ name }) => !provider.lacks.includes(name));
  const expectsKey = own || (provider.secret && provider.default_url?.startsWith("https:"));
  return { provider, specs, options: typedOf(specs, own), key: expectsKey ? keyOf(own) : { place: "none", value: "" } };
}

/** Leaves out the API key, so that the result can be part of a query key. */
export function settingOf({ provider, specs, options }: Draft): ModelChange {
  return { provider: provider.name, ...patchOf(specs, options) };
}

export function changeOf(draft: Draft): ModelChange {
  return { ...settingOf(draft), ...keyChange(draft.key) };
}

export function givesOtherVectors(old: Model, next: Model): boolean {
  return (["provider", "url", "model", "dimensions", "context_tokens"] as const).some(
    (field) => old[field] !== next[field],
  );
}
