import type { ReactNode } from "react";
import type { RunReport } from "../../ipc/types";
import { capitalised, count, duration, moment } from "../../wording/format";
import { runOutcome, runSummary } from "../../wording/runs";
import { OUTCOMES, segments } from "./bars";

const OUTCOMES_PX = 48;
const DURATION_PX = 30;
const PAD_PX = 4;
const HEIGHT_PX = OUTCOMES_PX + DURATION_PX + 4 * PAD_PX;
/** A few runs do not get bars as wide as the window. */
const FEWEST_SLOTS = 24;

type Props = {
  /** The runs, newest first. */
  runs: RunReport[];
  chosen?: RunReport;
  onChoose: (index: number) => void;
};

/** Each outcome has a pattern as well as a colour. The list of runs says the same to the keyboard and in words. */
export function RunChart({ runs, chosen, onChoose }: Props) {
  const [newest] = runs;
  const oldest = runs.at(-1);
  if (!newest || !oldest) return null;
  const slot = 100 / Math.max(FEWEST_SLOTS, runs.length);
  const longest = Math.max(1, ...runs.map((run) => run.duration_ms));
  const column = (run: RunReport, index: number): ReactNode => {
    // On an even scale, a first sync would flatten all the others.
    const taken = Math.max(1.5, (DURATION_PX * Math.log1p(run.duration_ms / 100)) / Math.log1p(longest / 100));
    const story = `${capitalised(moment(run.started_at))}, ${duration(run.duration_ms)}: ${runSummary(run)}`;
    return (
      // biome-ignore lint/a11y/useKeyWithClickEvents: the list takes the keys
      <svg
        key={run.run_id}
        className="run-column"
        x={`${(runs.length - 1 - index) * slot}%`}
        width={`${slot}%`}
        height={HEIGHT_PX}
        data-chosen={run.run_id === chosen?.run_id}
        onClick={() => onChoose(index)}
      >
        <title>{`${run.connector}: ${runOutcome(run).text}\n${story}`}</title>
        <rect className="run-ground" x="3%" y={1} width="94%" height={HEIGHT_PX - 2} rx={4} />
        {run.error ? (
          <Cross y={PAD_PX + OUTCOMES_PX / 2} />
        ) : (
          segments(run, OUTCOMES_PX).map(({ outcome, y, height }) => (
            <rect key={outcome} data-outcome={outcome} x="20%" width="60%" y={PAD_PX + y} height={height} />
          ))
        )}
        <rect className="run-duration" x="20%" width="60%" y={HEIGHT_PX - PAD_PX - taken} height={taken} />
      </svg>
    );
  };
  const span = [...new Set([oldest, newest].map((run) => moment(run.started_at)))].join(" to ");
  return (
    <figure className="panel run-chart">
      <figcaption className="row">
        <span className="grow clip muted">
          {count(runs.length, "run")}, {span}
        </span>
        <ul className="phase-legend">
          {OUTCOMES.map((outcome) => (
            <li key={outcome}>
              <svg width={12} height={12} aria-hidden="true">
                <rect data-outcome={outcome} x={0.5} y={0.5} width={11} height={11} />
              </svg>
              {outcome}
            </li>
          ))}
          {runs.some((run) => run.error) && (
            <li>
              <svg width={12} height={12} aria-hidden="true">
                <Cross y={6} />
              </svg>
              could not run
            </li>
          )}
        </ul>
      </figcaption>
      <div className="run-axis hint">
        <span>Outcomes</span>
        <span>
          Duration (log)
          <br />
          up to {duration(longest)}
        </span>
      </div>
      <svg
        width="100%"
        height={HEIGHT_PX}
        role="img"
        aria-label={`Outcomes and duration of ${count(runs.length, "run")}`}
      >
        <defs>
          <pattern id="run-failed" width={4} height={4} patternUnits="userSpaceOnUse" patternTransform="rotate(45)">
            <rect width={4} height={4} fill="var(--bad-wash)" />
            <rect width={2.4} height={4} fill="var(--share-failed)" />
          </pattern>
          <pattern id="run-skipped" width={4} height={4} patternUnits="userSpaceOnUse">
            <rect width={4} height={4} fill="var(--warn-wash)" />
            <circle cx={2} cy={2} r={1} fill="var(--warn)" />
          </pattern>
        </defs>
        {[PAD_PX + OUTCOMES_PX, HEIGHT_PX - PAD_PX].map((y) => (
          <line key={y} x2="100%" y1={y + 0.5} y2={y + 0.5} stroke="var(--line)" />
        ))}
        {runs.map(column)}
      </svg>
    </figure>
  );
}

function Cross({ y }: { y: number }) {
  return (
    <svg x="50%" y={y} overflow="visible" aria-hidden="true">
      <path d="M-4-4 4 4M4-4-4 4" stroke="var(--share-failed)" strokeWidth={2.2} strokeLinecap="round" />
    </svg>
  );
}
