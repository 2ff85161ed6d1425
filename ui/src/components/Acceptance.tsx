// What came with a restore or a copy does nothing until the user has seen it here, and ticked it.
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { engine } from "../ipc/commands";
import type { Accepted, Subject } from "../ipc/types";
import { useFormMutation } from "../state/actions";
import { notify, notifyError } from "../state/notices";
import { overviewQuery } from "../state/overview";
import { count } from "../wording/format";
import { subjectOf, subjectText } from "../wording/subjects";
import { Button } from "./Button";
import { Callout } from "./Callout";
import { Dialog } from "./Dialog";
import "./review.css";

export function AcceptanceNote({ subject, message, remedy }: { subject: Subject; message: string; remedy?: string }) {
  const [isOpen, setOpen] = useState(false);
  return (
    <Callout tone="warn" message={message} remedy={remedy}>
      <Button onClick={() => setOpen(true)}>Review…</Button>
      {isOpen && <AcceptDialog only={subject} onClose={() => setOpen(false)} />}
    </Callout>
  );
}

function announce({ forgotten, warnings }: Accepted): void {
  if (forgotten.length > 0) {
    notifyError({
      message: `An archive shows that ${count(forgotten.length, "document")} had been forgotten, such as ${forgotten[0]}.`,
      remedy: "That text is now erased from this library too.",
    });
  }
  for (const warning of warnings) notifyError(warning);
}

export function AcceptDialog({ only, onClose }: { only?: Subject; onClose: () => void }) {
  const all = useQuery(overviewQuery).data?.unaccepted ?? [];
  // The list is frozen when the dialog opens, so that nothing is accepted unseen.
  const [waiting] = useState(() => all.filter((one) => !only || subjectText(one) === subjectText(only)));
  const [ticked, setTicked] = useState(only ? waiting : []);
  const accept = useFormMutation(
    () => engine.accept(ticked.map(subjectOf)),
    (accepted) => {
      notify(`Accepted ${ticked.length === 1 ? "it" : "them"}.`);
      announce(accepted);
      onClose();
    },
  );
  const hasDestination = waiting.some((one) => "destination" in one);
  return (
    <Dialog
      title={only ? "Accept this item?" : "Which of these do you accept?"}
      description={`A restored or copied library does none of this until you agree.${hasDestination ? " Accept a destination only if this library is to replace the original there." : ""}`}
      onClose={onClose}
      closeText="Not now"
      extra={waiting.length > 1 && <Button onClick={() => setTicked(waiting)}>Tick all</Button>}
      action={{ text: "Accept", disabled: ticked.length === 0, mutation: accept }}
    >
      <ul className="review" aria-label="Waiting to be accepted">
        {waiting.map((one) => (
          <li key={subjectText(one)}>
            <label className="choice strong">
              <input
                type="checkbox"
                checked={ticked.includes(one)}
                onChange={({ target }) =>
                  setTicked(target.checked ? [...ticked, one] : ticked.filter((other) => other !== one))
                }
              />
              <bdi>{subjectText(one)}</bdi>
            </label>
            <ul>
              {one.acts.map((act) => (
                <li key={act}>{act}</li>
              ))}
            </ul>
          </li>
        ))}
      </ul>
    </Dialog>
  );
}
