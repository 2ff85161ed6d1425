import type { PhaseCounts } from "../ipc/types";
import { number } from "../wording/format";
import "./phases.css";

type Share = { name: string; value: number };

function shares(phases: PhaseCounts): Share[] {
  return [
    { name: "unchanged", value: phases.unchanged },
    { name: "imported", value: phases.imported },
    { name: "in progress", value: phases.parsed + phases.extracted },
    { name: "skipped", value: phases.skipped },
    { name: "failed", value: phases.failed },
    { name: "waiting", value: phases.discovered },
  ].filter((share) => share.value > 0);
}

/** The bar is decorative: the legend, or a sentence beside it, says the same in words. */
export function PhaseBar({ phases }: { phases: PhaseCounts }) {
  return (
    <div className="phase-bar" aria-hidden>
      {shares(phases).map(({ name, value }) => (
        <span key={name} data-share={name} style={{ flexGrow: value }} />
      ))}
    </div>
  );
}

export function PhaseLegend({ phases }: { phases: PhaseCounts }) {
  return (
    <ul className="phase-legend">
      {shares(phases).map(({ name, value }) => (
        <li key={name}>
          <span className="swatch" data-share={name} />
          {number(value)} {name}
        </li>
      ))}
    </ul>
  );
}
