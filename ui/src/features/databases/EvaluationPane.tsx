import { RotateCcw } from "lucide-react";
import { useEffect, useState } from "react";
import { Button } from "../../components/Button";
import { Callout } from "../../components/Callout";
import { PickButton } from "../../components/PickButton";
import { Pill } from "../../components/Pill";
import { Working } from "../../components/Working";
import { desktop, engine } from "../../ipc/commands";
import { withVerdicts } from "../../ipc/events";
import type { Verdict } from "../../ipc/types";
import { useFormMutation } from "../../state/actions";
import { count, number } from "../../wording/format";
import { Limits, type LimitsProps } from "./Limits";

const EXAMPLE = `{"question": "How many orders are there?", "rows": [[42]]}
{"question": "Who ordered most?", "rows": [["Annika"], ["Bo"]], "ordered": true}`;

export function EvaluationPane({ database, ...limiting }: { database: string } & LimitsProps) {
  const [heard, setHeard] = useState<Verdict[]>([]);
  const {
    mutate,
    data,
    error,
    isPending,
    variables: file,
  } = useFormMutation((file: string) => {
    setHeard([]);
    return withVerdicts(
      (verdict) => setHeard((before) => [...before, verdict]),
      () => engine.evalSql(database, file, limiting.limits),
    );
  });
  // Leaving cancels the evaluation: each question may cost money, and nobody would see the rest.
  useEffect(() => () => void desktop.cancel("evaluation"), []);
  const verdicts = data?.verdicts ?? heard;
  return (
    <>
      <p>
        To see how often the chat model is right, give it a file of questions, one a line, with the rows that you
        expect:
      </p>
      <pre className="snippet">{EXAMPLE}</pre>
      <div className="row">
        <PickButton file look="primary" disabled={isPending} onPick={(path) => mutate(path)}>
          Choose a file and ask…
        </PickButton>
        {file !== undefined && (
          <Button icon={RotateCcw} title={file} disabled={isPending} onClick={() => mutate(file)}>
            Ask again
          </Button>
        )}
      </div>
      <Limits {...limiting} />
      {isPending && (
        <Working text={`Asking question ${number(heard.length + 1)}…`} stop={() => desktop.cancel("evaluation")} />
      )}
      {error?.code === "stopped" ? (
        <Callout tone="plain" message="It was stopped, so there is no score." />
      ) : (
        error && <Callout tone="bad" {...error} />
      )}
      {data && (
        <h3 role="status">
          {number(data.correct)} of {count(verdicts.length, "answer")} right
        </h3>
      )}
      <ul aria-label="Verdicts">
        {verdicts.map(({ question, passed, sql, reason }, index) => (
          <li key={index} className="panel card verified">
            <div className="row">
              <p className="grow strong">
                <bdi>{question}</bdi>
              </p>
              <Pill text={passed ? "Right" : "Wrong"} tone={passed ? "good" : "bad"} />
            </div>
            {reason && <p className="muted">{reason}</p>}
            {sql && <pre className="snippet">{sql}</pre>}
          </li>
        ))}
      </ul>
    </>
  );
}
