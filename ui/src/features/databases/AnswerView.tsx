import type { ReactNode } from "react";
import { Callout, Callouts } from "../../components/Callout";
import { Pill } from "../../components/Pill";
import { Working } from "../../components/Working";
import { desktop } from "../../ipc/commands";
import type { Answer, EngineError } from "../../ipc/types";
import { count, quoted } from "../../wording/format";
import type { Label } from "../../wording/labels";
import "../../components/snippet.css";
import "./databases.css";

function authorOf({ sql_source, verified_query }: Answer): Label {
  if (verified_query !== null) return { text: `Verified query ${quoted(verified_query)}`, tone: "good" };
  return sql_source === "given"
    ? { text: "Your SQL", tone: "plain" }
    : { text: "Written by the model", tone: "warn", hint: "Check that the SQL asks what you meant." };
}

/** The children are buttons that act on the answer. */
type Props = { answer?: Answer; error: EngineError | null; isAsking: boolean; children?: ReactNode };

export function AnswerView({ answer, error, isAsking, children }: Props) {
  if (isAsking) return <Working text="Waiting for the answer…" stop={() => desktop.cancel("question")} />;
  if (error?.code === "stopped") return <Callout tone="plain" message="The query was stopped." />;
  if (error) return <Callout tone="bad" {...error} />;
  if (!answer) return null;
  const { sql, parameters, columns, rows, cut, warnings } = answer;
  const bound = Object.entries(parameters).map(([name, value]) => `:${name} = ${JSON.stringify(value)}`);
  return (
    <section className="panel answer" aria-label="Answer">
      <div className="panel-head">
        <div className="row">
          <Pill {...authorOf(answer)} />
          <p className="grow muted" role="status">
            {count(rows.length, "row")}
          </p>
          {children}
        </div>
        <pre className="snippet">{sql}</pre>
        {bound.length > 0 && <p className="muted">With {bound.join(", ")}</p>}
        <Callouts tone="plain" items={warnings} />
        {cut && (
          <Callout
            tone="warn"
            message={`Some rows were left out, because the answer ${cut === "rows" ? "has too many" : "is too large"}.`}
            remedy="Narrow the query, or have it count or sum."
          />
        )}
      </div>
      <div className="data-table">
        <table>
          <thead>
            <tr>
              {columns.map((name, column) => (
                <th key={column}>{name}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.map((row, index) => (
              <tr key={index}>
                {row.map((value, column) => (
                  <td key={column}>{value === null ? <i className="muted">NULL</i> : <bdi>{String(value)}</bdi>}</td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </section>
  );
}
