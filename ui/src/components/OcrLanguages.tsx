import { useQuery } from "@tanstack/react-query";
import { RotateCcw } from "lucide-react";
import { engine } from "../ipc/commands";
import { languageName } from "../wording/ocr";
import { Button } from "./Button";
import { Callout } from "./Callout";
import { Checkboxes } from "./Checkboxes";

/** What Tesseract reads with when it is given no language. */
export const DEFAULT_LANGUAGE = "eng";

export function useTesseract() {
  return useQuery({ queryKey: ["tesseract"], queryFn: engine.ocrLanguages, staleTime: 10_000 });
}

export function TesseractMissing() {
  const { error, isFetching, refetch } = useTesseract();
  if (!error) return null;
  return (
    <Callout tone="warn" message={error.message} remedy={error.remedy.replaceAll("`", "")}>
      <Button icon={RotateCcw} busy={isFetching} onClick={() => refetch()}>
        Look again
      </Button>
    </Callout>
  );
}

/** `value` is like `eng+deu`. A language that is chosen but not installed is listed too, so that it can be unticked. */
export function OcrLanguages({ value, onChange }: { value: string; onChange: (value: string) => void }) {
  const { data: installed } = useTesseract();
  if (!installed) return <TesseractMissing />;
  const chosen = value.split("+").filter(Boolean);
  const options = [...new Set([...installed, ...chosen])].map((code): [string, string] => [
    code,
    languageName(code) + (installed.includes(code) ? "" : " (not installed)"),
  ]);
  return (
    <div className="choices">
      <Checkboxes
        label="Languages of the scans"
        options={options.sort(([, one], [, other]) => one.localeCompare(other))}
        value={chosen}
        onChange={(codes) => onChange(codes.join("+"))}
      />
      <p className="hint">For another language, install Tesseract’s data for it.</p>
    </div>
  );
}
