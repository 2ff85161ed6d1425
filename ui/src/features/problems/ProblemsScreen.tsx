import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { CircleCheck } from "lucide-react";
import { useState } from "react";
import { ScreenFrame } from "../../components/ScreenFrame";
import { ConnectorFilter } from "../../components/Select";
import { Empty, Unanswered } from "../../components/States";
import { engine } from "../../ipc/engine";
import type { Code, ProblemGroup } from "../../ipc/types";
import { LIVE } from "../../state/client";
import { useConnectors } from "../../state/overview";
import { number } from "../../wording/format";
import { CAUSES } from "../../wording/labels";
import { ProblemList } from "./ProblemList";
import { RetryButton } from "./RetryButton";
import "./problems.css";

export function ProblemsScreen(props: { connector?: string }) {
  const [connector, setConnector] = useState(props.connector);
  const [code, setCode] = useState<Code>();
  const troubled = useConnectors().filter(({ name, problems }) => problems > 0 && name === (connector ?? name));
  const query = useQuery({
    queryKey: [LIVE, "problem groups", connector],
    queryFn: () => engine.problemGroups(connector),
    placeholderData: keepPreviousData,
  });
  const groups = query.data ?? [];
  const urgent = groups.filter((group) => group.needs_action);
  const others = groups.filter((group) => !group.needs_action);
  const current = groups.find((group) => group.code === code) ?? urgent[0] ?? others[0];

  const entry = (group: ProblemGroup) => (
    <button key={group.code} type="button" aria-current={group === current} onClick={() => setCode(group.code)}>
      <span className="grow">{CAUSES[group.code].text}</span>
      <span className="muted">{number(group.count)}</span>
    </button>
  );
  const tools = (
    <>
      <ConnectorFilter value={connector} onChange={setConnector} />
      {troubled.length > 0 && <RetryButton label="Retry all" connectors={troubled.map(({ name }) => name)} />}
    </>
  );

  return (
    <ScreenFrame title="Problems" tools={tools}>
      {query.error || !query.data ? (
        <Unanswered query={query} />
      ) : current ? (
        <div className="panes">
          <nav className="panel causes" aria-label="Causes">
            {urgent.map(entry)}
            {others.length > 0 && <p className="hint">For your information</p>}
            {others.map(entry)}
          </nav>
          <ProblemList key={`${connector} ${current.code}`} connector={connector} group={current} />
        </div>
      ) : (
        <div className="panel grow" data-tone="good">
          <Empty icon={CircleCheck} title="No problems">
            A document that cannot be read is listed here with its cause and what to do about it.
          </Empty>
        </div>
      )}
    </ScreenFrame>
  );
}
