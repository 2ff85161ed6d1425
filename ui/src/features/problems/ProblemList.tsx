import { useState } from "react";
import { PagedList, useRows } from "../../components/PagedList";
import { PathText } from "../../components/PathText";
import { engine } from "../../ipc/commands";
import type { ProblemGroup } from "../../ipc/types";
import { day } from "../../wording/format";
import { causeWords, extent } from "./causes";
import { filterOf, type Scope } from "./groups";
import type { Ignored } from "./Ignoring";
import { ProblemDetail } from "./ProblemDetail";
import { GroupHead } from "./remedies/GroupHead";

const ROW_PX = 34;

type Props = { scope: Scope; group: ProblemGroup; onIgnored: (ignored: Ignored) => void };

export function ProblemList({ scope, group, onIgnored }: Props) {
  const [picked, setPicked] = useState(0);
  const selected = Math.min(picked, group.count - 1);
  const filter = filterOf(group, scope);
  const rows = useRows(["problems", filter], (page) => engine.problems(filter, page), selected);
  const problem = rows.at(selected);
  const sample = rows.first.data?.rows ?? [];
  return (
    <div className="panel grow">
      <GroupHead group={group} chosen={problem} sample={sample} />
      <div
        className="problem-list"
        style={{ flexBasis: ROW_PX * group.count, minHeight: ROW_PX * Math.min(group.count, 3) }}
      >
        <PagedList
          label={causeWords(group).text}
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
              <span className="clip">{extent(row)}</span>
              <span className="muted">since {day(row.since)}</span>
            </>
          )}
        />
      </div>
      {problem && <ProblemDetail problem={problem} urgent={group.needs_action} onIgnored={onIgnored} />}
    </div>
  );
}
