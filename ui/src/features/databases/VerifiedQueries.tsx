import { useQuery } from "@tanstack/react-query";
import { BadgeCheck, Plus, Trash2 } from "lucide-react";
import { useState } from "react";
import { Button } from "../../components/Button";
import { Dialog } from "../../components/Dialog";
import { Empty, LoadingOrError } from "../../components/States";
import { engine } from "../../ipc/commands";
import { useFormMutation } from "../../state/actions";
import { LIVE } from "../../state/client";
import { quoted } from "../../wording/format";
import { VerifiedDialog } from "./VerifiedDialog";

export function VerifiedQueries({ database }: { database: string }) {
  const query = useQuery({ queryKey: [LIVE, "verified", database], queryFn: () => engine.verifiedQueries(database) });
  const [isAdding, setAdding] = useState(false);
  const [removing, setRemoving] = useState<string>();
  if (!query.data) return <LoadingOrError query={query} />;
  const add = (
    <Button icon={Plus} onClick={() => setAdding(true)}>
      Add a verified query
    </Button>
  );
  return (
    <>
      {query.data.length === 0 ? (
        <Empty icon={BadgeCheck} title="No verified queries yet" action={add}>
          SQL that you have reviewed is run in place of the model’s, whenever a question means the same.
        </Empty>
      ) : (
        <div className="cards">
          <ul aria-label="Verified queries">
            {query.data.map(({ name, question, sql, parameters }) => (
              <li key={name} className="panel card verified">
                <div className="row">
                  <div className="grow">
                    <h3>
                      <bdi>{name}</bdi>
                    </h3>
                    <p className="muted">
                      <bdi>{question}</bdi>
                    </p>
                  </div>
                  <Button icon={Trash2} aria-label={`Remove ${name}`} onClick={() => setRemoving(name)} />
                </div>
                <pre className="snippet">{sql}</pre>
                {parameters.length > 0 && (
                  <p className="hint">{parameters.map((each) => `:${each.name} (${each.type})`).join(", ")}</p>
                )}
              </li>
            ))}
          </ul>
          <div className="row">{add}</div>
        </div>
      )}
      {isAdding && <VerifiedDialog database={database} onClose={() => setAdding(false)} />}
      {removing !== undefined && (
        <RemoveDialog database={database} name={removing} onClose={() => setRemoving(undefined)} />
      )}
    </>
  );
}

function RemoveDialog({ database, name, onClose }: { database: string; name: string; onClose: () => void }) {
  const remove = useFormMutation(() => engine.removeVerifiedQuery(database, name), onClose);
  return (
    <Dialog
      title={`Remove ${quoted(name)}?`}
      description="The model writes its own SQL for such questions again."
      onClose={onClose}
      action={{ text: "Remove", danger: true, mutation: remove }}
    />
  );
}
