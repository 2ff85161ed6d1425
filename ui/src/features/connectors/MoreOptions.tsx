import { ChevronRight } from "lucide-react";
import type { ReactNode } from "react";
import { Choice, Field } from "../../components/Fields";
import type { Draft } from "./draft";

/** Far past any real need, and small enough to stay a whole number in bytes. */
const LARGEST_LIMIT = 1_000_000;

type TextKey = "collection" | "include" | "exclude" | "fileMib" | "seconds" | "memoryMib";
type Props = { draft: Draft; set: (change: Partial<Draft>) => void; children: ReactNode };

export function MoreOptions({ draft, set, children }: Props) {
  const bound = (key: TextKey) => ({ value: draft[key], onChange: (value: string) => set({ [key]: value }) });
  const limit = { type: "number", min: 0, max: LARGEST_LIMIT, placeholder: "Default" };
  return (
    // A field that the form refuses must be in view for its message to show.
    <details className="more-options" onInvalidCapture={(event) => event.currentTarget.setAttribute("open", "")}>
      <summary>
        <ChevronRight /> More options
      </summary>
      <div className="more-fields">
        <div className="field-row">
          {children}
          <Field
            label="Collection"
            placeholder="default"
            hint="Each is searched on its own."
            {...bound("collection")}
          />
        </div>
        <div className="field-row">
          <Field label="Only these files" lines={2} hint="One pattern a line, like *.pdf" {...bound("include")} />
          <Field label="Leave these out" lines={2} hint="One pattern a line, like drafts/**" {...bound("exclude")} />
        </div>
        <div className="field-row">
          <Field label="Size limit (MiB)" step="any" {...limit} {...bound("fileMib")} />
          <Field label="Time limit (seconds)" {...limit} {...bound("seconds")} />
          <Field label="Memory limit (MiB)" {...limit} {...bound("memoryMib")} />
        </div>
        <div className="choices">
          <Choice label="Read hidden files and folders" checked={draft.hidden} onChange={(hidden) => set({ hidden })} />
          <Choice
            label="Stop a sync at the first file that fails"
            checked={draft.onError === "fail"}
            onChange={(stop) => set({ onError: stop ? "fail" : "skip" })}
          />
        </div>
      </div>
    </details>
  );
}
