import { Callout } from "../../components/Callout";
import { Dialog } from "../../components/Dialog";
import { Pill } from "../../components/Pill";
import { engine } from "../../ipc/commands";
import type { ConfigPlan, FieldChange } from "../../ipc/types";
import { useFormMutation } from "../../state/actions";
import { notify, notifyError } from "../../state/notices";
import { count } from "../../wording/format";
import { subjectText } from "../../wording/subjects";
import "../../components/review.css";

function valueText(value: unknown): string {
  if (value === null) return "its default";
  return Array.isArray(value)
    ? value.map(valueText).join(", ")
    : typeof value === "object"
      ? JSON.stringify(value)
      : String(value);
}

function changeText({ field, from, to }: FieldChange, isNew: boolean): string {
  return isNew ? `${field}: ${valueText(to)}` : `${field}: from ${valueText(from)} to ${valueText(to)}`;
}

export function ConfigDialog({ plan, onClose }: { plan: ConfigPlan; onClose: () => void }) {
  const changing = plan.applied.filter(({ outcome }) => outcome === "added" || outcome === "changed");
  const exposes = changing.some(({ changes }) => changes.some((change) => change.exposes));
  const apply = useFormMutation(
    () => engine.applyConfig(plan.path, plan.digest),
    (applied) => {
      notify("The set-up was applied.", `${count(changing.length, "item")} added or changed.`);
      for (const { left_behind } of applied) if (left_behind) notifyError(left_behind);
      onClose();
    },
  );
  return (
    <Dialog
      title={changing.length > 0 ? "Apply these changes?" : "The set-up is as the file says"}
      description="Whatever the file does not name is left alone."
      onClose={onClose}
      closeText={changing.length > 0 ? "Cancel" : "Close"}
      notes={exposes && <Callout tone="warn" message="The marked changes show more text, or show it to more places." />}
      error={apply.error}
      action={
        changing.length > 0 ? { text: "Apply", danger: exposes, busy: apply.isPending, act: apply.mutate } : undefined
      }
    >
      {changing.length > 0 && (
        <ul className="review" aria-label="Changes">
          {changing.map((one) => (
            <li key={subjectText(one)}>
              <bdi className="strong">{subjectText(one)}</bdi> <span className="muted">is {one.outcome}</span>
              <ul>
                {one.changes.map((change) => (
                  <li key={change.field}>
                    {changeText(change, one.outcome === "added")}
                    {change.exposes && <Pill tone="warn" text="Shows more" />}
                  </li>
                ))}
              </ul>
            </li>
          ))}
        </ul>
      )}
    </Dialog>
  );
}
