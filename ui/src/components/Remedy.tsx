import type { Action } from "../ipc/types";
import { Snippet } from "./Snippet";

export type Remedied = { remedy?: string | null; action?: Action };

/** What to do about an error. Its SQL is set apart to be copied, and its flag is left to the command line. */
export function Remedy({ remedy, action, className }: Remedied & { className: string }) {
  return (
    <>
      <p className={className}>{action?.sentence ?? remedy}</p>
      {action && action.sql.length > 0 && <Snippet text={action.sql.join("\n")} label="Copy the SQL" />}
    </>
  );
}
