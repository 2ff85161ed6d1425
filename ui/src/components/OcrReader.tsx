import { useModel } from "../state/models";
import { Callout } from "./Callout";
import { DEFAULT_LANGUAGE, OcrLanguages } from "./OcrLanguages";
import type { Typed } from "./options";
import { PrivacyNote } from "./PrivacyNote";
import { Segments } from "./Segments";

const READERS: [string, string][] = [
  ["tesseract", "Tesseract"],
  ["vision", "A vision model"],
];

export function ocrHint(adapter: string): string {
  return `Uses ${adapter === "vision" ? "the vision model" : "Tesseract on this computer"}, and takes some seconds a page.`;
}

/** `typed` holds the options `ocr` and `ocr_languages`. */
export function OcrReader({ typed, set }: { typed: Typed; set: (change: Typed) => void }) {
  const { ocr: adapter = "", ocr_languages: languages } = typed;
  const model = useModel("vision");
  return (
    <div className="choices">
      <div className="row">
        <Segments label="Scans are read by" options={READERS} value={adapter} onChange={(ocr) => set({ ocr })} />
      </div>
      {adapter !== "vision" ? (
        <OcrLanguages value={languages || DEFAULT_LANGUAGE} onChange={(ocr_languages) => set({ ocr_languages })} />
      ) : model ? (
        <PrivacyNote receiver={model.sends_to} sent="A picture of each page that has no usable text" pictures />
      ) : (
        <Callout
          tone="warn"
          message="No vision model is set."
          remedy="Choose one in Settings, under Models. Until then no scan is read."
        />
      )}
    </div>
  );
}
