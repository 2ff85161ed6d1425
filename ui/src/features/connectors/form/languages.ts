const names = new Intl.DisplayNames("en", { type: "language", fallback: "none" });

/** Tesseract's codes are ISO 639-2, some with a variant: `deu`, `chi_sim`. */
export function languageName(code: string): string {
  const [, language, variant] = /^([a-z]{3})(?:_(\w+))?$/.exec(code) ?? [];
  const name = language && names.of(Intl.getCanonicalLocales(language)[0] ?? language);
  if (!name) return code;
  return variant ? `${name} (${variant})` : name;
}
