import { useQuery } from "@tanstack/react-query";
import { Callout } from "../../../components/Callout";
import { Choice, Field } from "../../../components/Fields";
import { engine } from "../../../ipc/engine";
import type { Form } from "./draft";
import { languageName } from "./languages";

const OWN_PROGRAM = "command:";
const DEFAULT_LANGUAGE = "eng";

function programOf(adapter: string): string {
  return adapter.startsWith(OWN_PROGRAM) ? adapter.slice(OWN_PROGRAM.length) : "";
}

export function OcrOptions({ draft, set, saved }: Form & { saved: string }) {
  const adapter = draft.ocr || saved || "tesseract";
  const program = programOf(adapter);
  return (
    <div className="choices">
      <Choice
        label="Read scans and pictures with OCR"
        hint={
          program ? `Uses your program ${program}` : "Uses Tesseract on this computer, and takes some seconds a page."
        }
        checked={draft.ocr !== ""}
        onChange={(on) => set({ ocr: on ? adapter : "" })}
      />
      {draft.ocr !== "" && !program && <Languages draft={draft} set={set} />}
      {draft.ocr !== "" && program && (
        <Field
          label="Languages of the scans"
          placeholder={DEFAULT_LANGUAGE}
          hint="Codes for your program, like eng+deu"
          value={draft.ocrLanguages}
          onChange={(ocrLanguages) => set({ ocrLanguages })}
        />
      )}
    </div>
  );
}

export function OcrProgramField({ draft, set }: Form) {
  return (
    <Field
      label="OCR program of your own"
      placeholder="Its path, to use it in place of Tesseract"
      value={programOf(draft.ocr)}
      onChange={(path) => set({ ocr: path.trim() ? OWN_PROGRAM + path : "tesseract" })}
    />
  );
}

function Languages({ draft, set }: Form) {
  const { data: installed, error } = useQuery({ queryKey: ["OCR languages"], queryFn: engine.ocrLanguages });
  if (error) return <Callout tone="warn" message={error.message} remedy={error.remedy} />;
  if (!installed) return null;
  const chosen = (draft.ocrLanguages || DEFAULT_LANGUAGE).split("+");
  const name = (code: string): string => `${languageName(code)}${installed.includes(code) ? "" : " (not installed)"}`;
  const codes = [...new Set([...installed, ...chosen])].sort((one, other) => name(one).localeCompare(name(other)));
  const tick = (code: string, on: boolean): void =>
    set({ ocrLanguages: (on ? [...chosen, code] : chosen.filter((each) => each !== code)).join("+") });
  return (
    <div className="languages">
      <p className="strong">Languages of the scans</p>
      <ul aria-label="Languages of the scans">
        {codes.map((code) => (
          <li key={code}>
            <Choice label={name(code)} checked={chosen.includes(code)} onChange={(on) => tick(code, on)} />
          </li>
        ))}
      </ul>
      <p className="hint">More appear here once their Tesseract packages are installed.</p>
    </div>
  );
}
