import { OptionField } from "../../../components/OptionFields";
import { commonOption } from "../../../state/catalog";
import { bound, type Form } from "./draft";

export function DeletionOptions({ saved, ...form }: Form & { saved?: string }) {
  const { item, can } = form.draft.provider;
  // What a stream deletes is always withdrawn.
  if (can.only_stream) return null;
  const spec = commonOption("on_delete");
  // Mirroring differs from withdrawing only at a destination, so it is offered only where it is already set.
  const choices = spec.choices.filter(({ value }) => value !== "mirror" || saved === "mirror");
  const label = `When ${/^[aeiou]/.test(item) ? "an" : "a"} ${item} is deleted`;
  return <OptionField spec={{ ...spec, choices }} label={label} {...bound(form)} />;
}
