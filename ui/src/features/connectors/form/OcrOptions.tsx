import { Choice, Field } from "../../../components/Fields";
import type { Form } from "./draft";

const OWN_PROGRAM = "command:";

type Props = Form & { saved: string };

/** A program of the user's own is set from the command line; here it can only be switched off and on. */
export function OcrOptions({ draft, set, saved }: Props) {
  const adapter = saved || "tesseract";
  const hint = adapter.startsWith(OWN_PROGRAM)
    ? `Uses your program ${adapter.slice(OWN_PROGRAM.length)}`
    : "Uses Tesseract on this computer, and takes some seconds a page.";
  return (
    <div className="choices">
      <Choice
        label="Read scans and pictures with OCR"
        hint={hint}
        checked={draft.ocr !== ""}
        onChange={(on) => set({ ocr: on ? adapter : "" })}
      />
      {draft.ocr !== "" && (
        <Field
          label="Languages of the scans"
          placeholder="eng"
          hint="Tesseract’s codes, like eng+deu"
          value={draft.ocrLanguages}
          onChange={(ocrLanguages) => set({ ocrLanguages })}
        />
      )}
    </div>
  );
}
