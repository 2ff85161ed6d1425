/** Letters of the scripts that put spaces between words, where a match inside a word is no match. */
const SPACED = "[\\p{Script=Latin}\\p{Script=Cyrillic}\\p{Script=Greek}\\p{N}]";

function pattern(word: string): string {
  const before = new RegExp(`^${SPACED}`, "u").test(word) ? `(?<!${SPACED})` : "";
  const after = new RegExp(`${SPACED}$`, "u").test(word) ? `(?!${SPACED})` : "";
  return before + word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&") + after;
}

/** Cuts text so that every odd part is one of the words, in any case. */
export function splitAtWords(text: string, words: string[]): string[] {
  const longestFirst = words.filter(Boolean).sort((a, b) => b.length - a.length);
  return longestFirst.length === 0 ? [text] : text.split(new RegExp(`(${longestFirst.map(pattern).join("|")})`, "iu"));
}
