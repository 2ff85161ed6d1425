import { patchOf, type Typed, typedOf as typedBy } from "../../components/options";
import type { ConnectorChange, OptionSpec, ReadOptions } from "../../ipc/types";
import { commonOption, limitOptions } from "../../state/catalog";
import { count, number, size } from "../../wording/format";
import { languageName } from "../../wording/ocr";

function specs(): OptionSpec[] {
  return [commonOption("ocr"), commonOption("ocr_languages"), ...limitOptions()];
}

export function typedOf(options: ReadOptions): Typed {
  return typedBy(specs(), options);
}

/** What is left empty goes back to the engine's default. */
export function changeOf(typed: Typed): ConnectorChange {
  return patchOf(specs(), typed.ocr ? typed : { ...typed, ocr_languages: "" });
}

export function alike(one: Typed, other: Typed): boolean {
  return JSON.stringify(changeOf(one)) === JSON.stringify(changeOf(other));
}

export function described(options: ReadOptions): string {
  const { ocr, ocr_languages, max_file_bytes, max_convert_seconds, max_convert_memory_mib } = options;
  const limits = [
    max_file_bytes && `files up to ${size(max_file_bytes)}`,
    max_convert_seconds && count(max_convert_seconds, "second"),
    max_convert_memory_mib && `${number(max_convert_memory_mib)} MiB of memory`,
  ].filter(Boolean);
  const languages = ocr_languages ? ` in ${ocr_languages.split("+").map(languageName).join(" and ")}` : "";
  const how = ocr === "vision" ? " by the vision model" : languages;
  return `${ocr ? `OCR${how}` : "no OCR"}, ${limits.join(", ") || "the usual limits"}`;
}
