/** The web view of macOS 13 has neither `URL.parse` nor `URL.canParse`. */
export function parseUrl(address: string): URL | undefined {
  try {
    return new URL(address);
  } catch {
    return undefined;
  }
}
