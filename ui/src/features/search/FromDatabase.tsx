import { useQuery } from "@tanstack/react-query";
import { Callout } from "../../components/Callout";
import { engine } from "../../ipc/commands";
import { quoted } from "../../wording/format";
import { AnswerView } from "../databases/AnswerView";

/** `entered` is when Enter was last pressed on this question. */
type Props = { database: string; question: string; entered?: number };

/** A database's answer to a search, above the documents' hits, which do not wait for it. */
export function FromDatabase({ database, question, entered }: Props) {
  const { data, error, isFetching } = useQuery({
    queryKey: ["answer", database, question, entered],
    queryFn: () => engine.ask(database, question, {}),
    enabled: entered !== undefined,
    staleTime: Number.POSITIVE_INFINITY,
  });
  if (entered === undefined)
    return <Callout tone="plain" message={`Press Enter to ask ${quoted(database)} as well.`} />;
  return (
    <>
      <h2>From the database {quoted(database)}</h2>
      <AnswerView answer={data} error={error} isAsking={isFetching} />
      <h2>From your documents</h2>
    </>
  );
}
