// The one form for options, which draws each field from its spec.
import { useQuery } from "@tanstack/react-query";
import type { ComponentProps } from "react";
import { desktop } from "../ipc/commands";
import type { OptionSpec } from "../ipc/types";
import { number } from "../wording/format";
import { Choice, Choices, Field } from "./Fields";
import { type Typed, unitOf } from "./options";
import { SelectField } from "./Select";

type Bound = { typed: Typed; set: (change: Typed) => void };

/** Any other props override what the spec says. */
export function OptionField({
  spec,
  typed,
  set,
  ...rest
}: Bound & { spec: OptionSpec } & Partial<ComponentProps<typeof Field>>) {
  const { name, kind, title, placeholder, choices, usual, maximum } = spec;
  const shared = { label: rest.label ?? title, hint: rest.hint ?? (spec.hint || undefined) };
  const bound = { value: typed[name] ?? "", onChange: (value: string) => set({ [name]: value }) };
  if (kind === "flag")
    return <Choice {...shared} checked={bound.value !== ""} onChange={(on) => bound.onChange(on ? "true" : "")} />;
  if (choices.length > 0) {
    return (
      <Choices
        label={shared.label}
        options={choices.map((each) => [each.value, each.title, each.description])}
        {...bound}
      />
    );
  }
  if (spec.format === "aws_profile") return <ProfileField label={title} {...bound} />;
  if (kind !== "number")
    return <Field placeholder={placeholder} lines={kind === "list" ? 2 : undefined} {...bound} {...rest} {...shared} />;
  const unit = unitOf(spec);
  const range = { min: 0, max: maximum ? maximum / unit : undefined, step: unit > 1 ? "any" : undefined };
  return (
    <Field
      {...shared}
      type="number"
      {...range}
      placeholder={usual ? number(usual / unit) : placeholder}
      {...bound}
      {...rest}
    />
  );
}

/** Short fields share a row, and the others follow. */
export function OptionFields({ specs, ...bound }: Bound & { specs: OptionSpec[] }) {
  const isShort = ({ kind, choices, value_name }: OptionSpec): boolean =>
    kind === "number" || (kind === "text" && choices.length === 0 && value_name !== "URL");
  const fields = (some: OptionSpec[]) => some.map((spec) => <OptionField key={spec.name} spec={spec} {...bound} />);
  return (
    <>
      {specs.some(isShort) && <div className="field-row">{fields(specs.filter(isShort))}</div>}
      {fields(specs.filter((spec) => !isShort(spec)))}
    </>
  );
}

function ProfileField(props: { label: string; value: string; onChange: (profile: string) => void }) {
  const found = useQuery({ queryKey: ["AWS profiles"], queryFn: desktop.awsProfiles }).data ?? [];
  const profiles = [...new Set(["", ...found, props.value])];
  return <SelectField {...props} options={profiles.map((profile) => [profile, profile || "Automatic"])} />;
}
