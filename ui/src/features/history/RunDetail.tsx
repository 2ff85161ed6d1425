import { Download, ListChecks } from "lucide-react";
import { useState } from "react";
import { Button } from "../../components/Button";
import { Callout, Callouts } from "../../components/Callout";
import { PagedList, useRows } from "../../components/PagedList";
import { PathText } from "../../components/PathText";
import { Pill } from "../../components/Pill";
import { Select } from "../../components/Select";
import { Empty } from "../../components/States";
import { desktop, engine } from "../../ipc/commands";
import type { Phase, RunEvent, RunReport } from "../../ipc/types";
import { useSaveAs } from "../../state/actions";
import { useNavigation } from "../../state/navigation";
import { capitalised, duration, moment, size } from "../../wording/format";
import { formatName, outcome, PHASES } from "../../wording/labels";
import { runSummary } from "../../wording/runs";
import { TRIGGERS } from "./triggers";

const PHASE_OPTIONS: [Phase | undefined, string][] = [
  [undefined, "All phases"],
  ...(["imported", "skipped", "failed"] as const).map((phase): [Phase, string] => [phase, PHASES[phase].text]),
];

export function RunDetail({ id, run }: { id: number; run: RunReport }) {
  const { read } = useNavigation();
  const [phase, setPhase] = useState<Phase>();
  const rows = useRows(["events", id, phase], (page) => engine.runEvents(id, phase, page));
  const save = useSaveAs(() => desktop.saveEvents(id, phase), "Saved the run’s events as JSON Lines.");
  // Whatever is imported has an event, until newer ones take its place.
  const expired = !run.running && run.imported > 0 && (phase ?? "imported") === "imported";
  return (
    <section className="panel grow" aria-label="Run">
      <header className="panel-head run-head">
        <div className="row">
          <div className="grow">
            <h2 className="run-title">
              <bdi className="clip">{run.connector}</bdi>, {moment(run.started_at)}
            </h2>
            <p className="muted">
              {TRIGGERS[run.trigger].long}
              {!run.running && `, took ${duration(run.duration_ms)}`}. {capitalised(runSummary(run))}.
            </p>
          </div>
          <div className="row">
            <Select label="Phase" value={phase} options={PHASE_OPTIONS} onChange={setPhase} />
            <Button icon={Download} disabled={!rows.total} busy={save.isPending} onClick={() => save.mutate()}>
              Save as JSONL…
            </Button>
          </div>
        </div>
        {run.error && <Callout tone="bad" {...run.error} />}
        <Callouts tone="warn" items={run.warnings} />
        {run.interrupted && (
          <Callout tone="warn" message="This sync was stopped early. The next one goes on where it left off." />
        )}
      </header>
      <PagedList
        label="Documents worked on"
        rows={rows}
        rowHeight={68}
        rowClass="event-row"
        row={eventRow}
        onOpen={({ source }) => read({ source: { source, connector: run.connector } })}
        empty={
          expired ? (
            <Empty icon={ListChecks} title="Its details are no longer kept">
              Settings says how much history is kept.
            </Empty>
          ) : (
            <Empty icon={ListChecks} title={phase ? `No document newly ${phase}` : "No document was worked on"}>
              Those that are as they were at the sync before are only counted.
            </Empty>
          )
        }
      />
    </section>
  );
}

function eventRow({ name, phase, bytes, parser, diagnostic, timeline }: RunEvent) {
  const steps = timeline.map(([step, ms]) => `${PHASES[step].text.toLowerCase()} ${duration(ms)}`);
  const story = [PHASES.discovered.text, ...steps].join(" → ");
  return (
    <>
      <span className="row">
        <span className="grow">
          <PathText path={name} />
        </span>
        <span className="hint">
          {[parser && formatName(parser), bytes > 0 && size(bytes)].filter(Boolean).join(", ")}
        </span>
        <Pill {...outcome(phase, diagnostic?.code)} />
      </span>
      <span className="hint clip timeline" title={`${story}. Each time counts from when it was found.`}>
        {story}
      </span>
      {diagnostic && (
        <span className="hint clip" title={diagnostic.message}>
          {diagnostic.message}
        </span>
      )}
    </>
  );
}
