import { BadgeCheck, Pencil, Play } from "lucide-react";
import { useEffect, useState } from "react";
import { Button } from "../../components/Button";
import { Field } from "../../components/Fields";
import { engine } from "../../ipc/commands";
import { useFormMutation } from "../../state/actions";
import { useModel } from "../../state/models";
import { AnswerView } from "./AnswerView";
import { Limits, type LimitsProps } from "./Limits";
import { VerifiedDialog } from "./VerifiedDialog";

type Asked = { question: string; sql?: undefined } | { question?: undefined; sql: string };

/** What was last typed for each database, so that it outlasts a look at another screen. */
const drafts = new Map<string, { question: string; sql: string }>();

export function QueryPane({ database, ...limiting }: { database: string } & LimitsProps) {
  const model = useModel("chat");
  const [question, setQuestion] = useState(drafts.get(database)?.question ?? "");
  const [sql, setSql] = useState(drafts.get(database)?.sql ?? "");
  useEffect(() => void drafts.set(database, { question, sql }), [database, question, sql]);
  const [isSaving, setSaving] = useState(false);
  const {
    mutate,
    data: answer,
    error,
    isPending,
    variables,
  } = useFormMutation((asked: Asked) =>
    asked.sql === undefined
      ? engine.ask(database, asked.question, limiting.limits)
      : engine.runSql(database, asked.sql, limiting.limits),
  );
  return (
    <>
      {model && (
        <form
          onSubmit={(event) => {
            event.preventDefault();
            mutate({ question });
          }}
        >
          <Field
            label="Question"
            dir="auto"
            placeholder="How many orders came in last month?"
            hint={`The chat model ${model.sends_to ? `at ${model.sends_to}` : "on this computer"} is given the question and the schema, and never a row.`}
            value={question}
            onChange={setQuestion}
          >
            <Button
              type="submit"
              look="primary"
              disabled={!question.trim()}
              busy={isPending && variables.sql === undefined}
            >
              Ask
            </Button>
          </Field>
        </form>
      )}
      <div className="code">
        <Field
          label={model ? "Or your own SQL" : "Your own SQL"}
          placeholder="SELECT …"
          hint={model ? undefined : "To ask in plain words, choose a chat model in Settings."}
          lines={3}
          value={sql}
          onChange={setSql}
        >
          <Button icon={Play} look={model ? "plain" : "primary"} disabled={!sql.trim()} onClick={() => mutate({ sql })}>
            Run
          </Button>
        </Field>
      </div>
      <Limits {...limiting} />
      <AnswerView answer={answer} error={error} isAsking={isPending}>
        {answer?.sql_source === "generated" && (
          <Button look="quiet" icon={Pencil} onClick={() => setSql(answer.sql)}>
            Edit the SQL
          </Button>
        )}
        {answer?.sql_source !== "verified" && (
          <Button look="quiet" icon={BadgeCheck} onClick={() => setSaving(true)}>
            Save as verified…
          </Button>
        )}
      </AnswerView>
      {isSaving && (
        <VerifiedDialog
          database={database}
          question={variables?.question}
          sql={answer?.sql}
          onClose={() => setSaving(false)}
        />
      )}
    </>
  );
}
