import { BookOpen } from "lucide-react";
import { useState } from "react";
import { Button } from "../../components/Button";
import { Callout } from "../../components/Callout";
import { PagedList, useRows } from "../../components/PagedList";
import { PathText } from "../../components/PathText";
import { engine } from "../../ipc/engine";
import type { Problem, ProblemGroup } from "../../ipc/types";
import { useOriginal } from "../../state/actions";
import { useNavigation } from "../../state/navigation";
import { useShortPath } from "../../state/overview";
import { count, day } from "../../wording/format";
import { CAUSES } from "../../wording/labels";
import { originOf } from "../../wording/origins";
import { RemedyButton } from "./RemedyButton";
import { RetryButton } from "./RetryButton";

const ROW_PX = 36;

export function ProblemList({ connector, group }: { connector?: string; group: ProblemGroup }) {
  const [picked, setPicked] = useState(0);
  const selected = Math.min(picked, group.count - 1);
  const filter = { connector, code: group.code };
  const rows = useRows(["problems", filter], (page) => engine.problems(filter, page), selected);
  const problem = rows.at(selected);
  const cause = CAUSES[group.code];
  return (
    <div className="panel grow">
      <h2 className="panel-head">
        {count(group.count, "document")} {group.count === 1 ? cause.one : cause.many}
      </h2>
      <div className="problem-list" style={{ flexBasis: ROW_PX * group.count }}>
        <PagedList
          label={cause.text}
          rows={rows}
          rowHeight={ROW_PX}
          rowClass="problem-row"
          selected={selected}
          onSelect={setPicked}
          empty={null}
          row={(row) => (
            <>
              <PathText path={row.name} />
              <span className="muted clip">
                <bdi>{row.connector}</bdi>
              </span>
              <span className="muted">since {day(row.since)}</span>
            </>
          )}
        />
      </div>
      {problem && <Detail problem={problem} urgent={group.needs_action} />}
    </div>
  );
}

function Detail({ problem, urgent }: { problem: Problem; urgent: boolean }) {
  const { source, connector, state } = problem;
  const { read } = useNavigation();
  const shortPath = useShortPath();
  const { open, locate } = useOriginal(problem);
  const opens = open && (problem.code !== "unsupported_format" || originOf(source) === "web");
  const hasText = state !== "failed" && state !== "skipped";
  return (
    <div className="problem-detail">
      <p className="strong">
        <PathText path={shortPath(source)} />
      </p>
      <Callout tone={urgent ? "warn" : "plain"} message={problem.message} remedy={problem.remedy} />
      <div className="row">
        <RemedyButton problem={problem} />
        {hasText && (
          <Button icon={BookOpen} onClick={() => read({ source: { source, connector } })}>
            See what was read
          </Button>
        )}
        {opens && (
          <Button icon={open.icon} onClick={open.act}>
            {open.text}
          </Button>
        )}
        <Button icon={locate.icon} onClick={locate.act}>
          {locate.text}
        </Button>
        <RetryButton label="Retry" connectors={[connector]} />
      </div>
    </div>
  );
}
