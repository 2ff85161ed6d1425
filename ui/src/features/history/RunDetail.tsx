import { ListChecks } from "lucide-react";
import { useState } from "react";
import { Callout } from "../../components/Callout";
import { PagedList, useRows } from "../../components/PagedList";
import { PathText } from "../../components/PathText";
import { Pill } from "../../components/Pill";
import { Select } from "../../components/Select";
import { Empty } from "../../components/States";
import { engine } from "../../ipc/engine";
import type { Phase, RunEvent, RunReport } from "../../ipc/types";
import { useNavigation } from "../../state/navigation";
import { capitalised, duration, moment, size } from "../../wording/format";
import { outcome, PHASES } from "../../wording/labels";
import { runSummary } from "../../wording/runs";

const PHASE_OPTIONS: [Phase | undefined, string][] = [
  [undefined, "All phases"],
  ...(["imported", "skipped", "failed"] as const).map((phase): [Phase, string] => [phase, PHASES[phase].text]),
];

export function RunDetail({ id, run }: { id: number; run: RunReport }) {
  const { read } = useNavigation();
  const [phase, setPhase] = useState<Phase>();
  const rows = useRows(["events", id, phase], (page) => engine.runEvents(id, phase, page));
  return (
    <section className="panel grow" aria-label="Run">
      <header className="panel-head">
        <div className="row">
          <div className="grow">
            <h2 className="clip">
              <bdi>{run.connector}</bdi>, {moment(run.started_at)}
            </h2>
            <p className="muted">{capitalised(runSummary(run))}</p>
          </div>
          <Select label="Phase" value={phase} options={PHASE_OPTIONS} onChange={setPhase} />
        </div>
        {run.error && <Callout tone="bad" message={run.error.message} remedy={run.error.remedy} />}
        {run.warnings.map(({ message, remedy }) => (
          <Callout key={message} tone="warn" message={message} remedy={remedy} />
        ))}
        {run.interrupted && (
          <Callout tone="warn" message="This sync was stopped early. The next one goes on where it left off." />
        )}
      </header>
      <PagedList
        label="Documents worked on"
        rows={rows}
        rowHeight={54}
        rowClass="event-row"
        row={eventRow}
        onOpen={({ source }) => read({ source: { source, connector: run.connector } })}
        empty={
          <Empty icon={ListChecks} title={phase ? `No document newly ${phase}` : "No document was worked on"}>
            Those that are as they were at the sync before are only counted.
          </Empty>
        }
      />
    </section>
  );
}

function eventRow(event: RunEvent) {
  const steps = event.timeline.map(([phase, ms]) => `${PHASES[phase].text.toLowerCase()} at ${duration(ms)}`);
  const story = [size(event.bytes), steps.join(" → "), event.diagnostic?.message].filter(Boolean).join(" · ");
  return (
    <>
      <span>
        <PathText path={event.name} />
        <span className="hint clip" title={story}>
          {story}
        </span>
      </span>
      <Pill {...outcome(event.phase, event.diagnostic?.code)} />
    </>
  );
}
