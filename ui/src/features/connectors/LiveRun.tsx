import { PathText } from "../../components/PathText";
import { PhaseBar, PhaseLegend } from "../../components/PhaseBar";
import { Pill } from "../../components/Pill";
import type { Progress } from "../../ipc/types";
import { duration, rate, size } from "../../wording/format";
import { type Label, outcome } from "../../wording/labels";
import { filesIn } from "./activity";

const FILES_SHOWN = 4;
const ROW_HEIGHT = 31;
const CONVERTING: Label = { text: "Converting", tone: "busy" };

export function LiveRun({ progress, isPartial }: { progress: Progress; isPartial: boolean }) {
  // The rows keep their room while files come and go.
  const rows = progress.stage === "listing" ? 0 : Math.min(FILES_SHOWN, filesIn(progress) - progress.phases.unchanged);
  return (
    <div className="live-run">
      <PhaseBar phases={progress.phases} />
      <div className="live-counts">
        <div className="row">
          {isPartial && <span className="muted">Of the changed files:</span>}
          <PhaseLegend phases={progress.phases} />
        </div>
        {progress.rate !== null && progress.rate > 0 && <span className="muted">{rate(progress.rate)}</span>}
      </div>
      {rows > 0 && (
        <ul aria-label="Files in hand" style={{ height: rows * ROW_HEIGHT }}>
          {progress.files.slice(0, rows).map((file) => (
            <li key={file.name} className="file-in-hand" style={{ height: ROW_HEIGHT }}>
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
