// Options as a form holds them: each as text, with a list an item a line and a size in MiB.
import type { OptionSpec } from "../ipc/types";
import { MIB } from "../wording/format";

export type Typed = Record<string, string>;
export type Patch = Record<string, unknown>;

export function lines(text = ""): string[] {
  return text
    .split("\n")
    .map((line) => line.trim())
    .filter(Boolean);
}

export function unitOf({ format }: OptionSpec): number {
  return format === "bytes" ? MIB : 1;
}

export function typedOf(specs: OptionSpec[], saved: object = {}): Typed {
  const text = (spec: OptionSpec): string => {
    const value = (saved as Patch)[spec.name] ?? spec.default;
    if (Array.isArray(value)) return value.join("\n");
    return String((typeof value === "number" ? value / unitOf(spec) : value) || "");
  };
  return Object.fromEntries(specs.map((spec) => [spec.name, text(spec)]));
}

/** An empty field gives the value that the engine takes for “back to the default”. */
export function patchOf(specs: OptionSpec[], typed: Typed): Patch {
  const value = (spec: OptionSpec, text = ""): unknown => {
    if (spec.kind === "flag") return text !== "";
    if (spec.kind === "list") return lines(text);
    if (spec.kind === "number")
      return Math.min(Math.max(Math.ceil(Number(text) * unitOf(spec)), 0), Number.MAX_SAFE_INTEGER);
    return spec.format === "variable" ? text.trim().replace(/^\$/, "") : text.trim();
  };
  return Object.fromEntries(specs.map((spec) => [spec.name, value(spec, typed[spec.name])]));
}

/** Returns the options that apply to an address scheme or a model role. */
export function optionsFor(specs: OptionSpec[], key = ""): OptionSpec[] {
  return specs.filter(({ only }) => only.length === 0 || only.includes(key));
}
