import type { RunReport } from "../../ipc/types";

/** The outcomes, from the foot of a bar to its top. */
export const OUTCOMES = ["unchanged", "imported", "skipped", "failed"] as const;
type Outcome = (typeof OUTCOMES)[number];

/** One failure among thousands must still be seen. */
const LEAST_PX = 5;

type Segment = { outcome: Outcome; y: number; height: number };

/** A run's outcomes as shares of a bar, with `y` from its top. */
export function segments(run: Pick<RunReport, Outcome>, height: number): Segment[] {
  const present = OUTCOMES.filter((outcome) => run[outcome] > 0);
  const total = present.reduce((sum, outcome) => sum + run[outcome], 0);
  const shared = height - LEAST_PX * present.length;
  let y = height;
  return present.map((outcome) => {
    const own = LEAST_PX + (shared * run[outcome]) / total;
    y -= own;
    return { outcome, y, height: own };
  });
}
