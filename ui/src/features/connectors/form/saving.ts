import { engine } from "../../../ipc/commands";
import type { Connector } from "../../../ipc/types";
import { notify, notifyError } from "../../../state/notices";
import { count } from "../../../wording/format";
import { changeBetween, type Draft, mistakeIn, referenceOf } from "./draft";

export async function saveDraft(before: Draft, draft: Draft, name?: string): Promise<Connector> {
  const mistake = mistakeIn(draft);
  if (mistake) return Promise.reject(mistake);
  const change = changeBetween(before, draft);
  if (name === undefined) {
    // A webhook has no preview, which would have told of a port that is taken.
    if (draft.provider.can.receives) await engine.inspect(referenceOf(draft), { ...change, root: undefined });
    const added = await engine.add(referenceOf(draft), { ...change, root: undefined });
    // The connector is added by now, so a keyring that refuses must not keep the dialog open to add it again.
    if (draft.password) await engine.addPassword(added.name, draft.password).catch(notifyError);
    return added;
  }
  // The keyring comes first, so that its refusal leaves the connector as the dialog knows it.
  if (draft.forgetPasswords) await engine.clearPasswords(name);
  if (draft.password) await engine.addPassword(name, draft.password);
  const edited = await engine.edit(name, change);
  if (edited.left_behind) notifyError(edited.left_behind);
  if (edited.left_out > 0) {
    notify(
      `${count(edited.left_out, "document")} left out, and withdrawn from search.`,
      "The card offers to forget them too.",
    );
  }
  return edited;
}
