import { PathText } from "../../components/PathText";
import { PhaseBar, PhaseLegend } from "../../components/PhaseBar";
import { Pill } from "../../components/Pill";
import type { Progress } from "../../ipc/types";
import { duration, rate, size } from "../../wording/format";
import { type Label, outcome } from "../../wording/labels";

const FILES_SHOWN = 5;
const CONVERTING: Label = { text: "Converting", tone: "busy" };

export function LiveRun({ progress }: { progress: Progress }) {
  return (
    <div className="live-run">
      <PhaseBar phases={progress.phases} />
      <div className="live-counts">
        <PhaseLegend phases={progress.phases} />
        {progress.rate !== null && progress.rate > 0 && <span className="muted">{rate(progress.rate)}</span>}
      </div>
      {progress.files.length > 0 && (
        <ul aria-label="Files in hand">
          {progress.files.slice(0, FILES_SHOWN).map((file) => (
            <li key={file.name} className="file-in-hand">
              <PathText path={file.name} />
              <span className="muted">{size(file.bytes)}</span>
              <Pill {...(file.phase === "discovered" ? CONVERTING : outcome(file.phase, file.code))} />
              <span className="muted">{duration(file.elapsed_ms)}</span>
            </li>
          ))}
        </ul>
      )}
    </div>
  );
}
