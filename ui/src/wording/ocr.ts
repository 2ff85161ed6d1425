const names = new Intl.DisplayNames("en", { type: "language", fallback: "none" });

const OWN_NAMES: Record<string, string> = { chi_sim: "Chinese, simplified", chi_tra: "Chinese, traditional" };

/** A variant or a script keeps its code. */
export function languageName(code: string): string {
  return OWN_NAMES[code] ?? (/^[a-z]{3}$/.test(code) ? names.of(code) : undefined) ?? code;
}
