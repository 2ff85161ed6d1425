import { RefreshCw, ScanSearch } from "lucide-react";
import type { MouseEvent } from "react";
import { Button } from "../../../components/Button";
import { Callout } from "../../../components/Callout";
import { Spinner } from "../../../components/Spinner";
import { Empty, Loading } from "../../../components/States";
import type { Origin } from "../../../wording/origins";
import type { Form } from "./draft";
import { InventoryView } from "./InventoryView";
import type { Inspection } from "./inspection";

type Previewed = Exclude<Origin, "webhook">;

const WORDS: Record<Previewed, { invitation: string; looking: string }> = {
  local: { invitation: "Choose a folder, or type its path and press Check.", looking: "Looking through the files…" },
  web: { invitation: "Nothing is sent to the site until you press Check.", looking: "Asking the site…" },
  bucket: { invitation: "Nothing is sent to the cloud until you press Check.", looking: "Listing the bucket…" },
  postgresql: {
    invitation: "Check asks whether the server is ready, and changes nothing there.",
    looking: "Checking the server…",
  },
};

/** `check` applies a change, and asks again. */
type Props = Form & { origin: Previewed; inspection: Inspection; check: Form["set"] };

/** The pane beside the form: what the draft would take, or why it would not. */
export function Findings({ origin, inspection: { state, inventory, error }, draft, set, check }: Props) {
  const words = WORDS[origin];
  const ask = (event: MouseEvent<HTMLButtonElement>): void => {
    if (event.currentTarget.form?.reportValidity()) check({});
  };
  return (
    <section className="findings" aria-label="Preview" aria-live="polite" aria-busy={state === "looking"}>
      <div className="row findings-head">
        <h3 className="grow">Preview</h3>
        {state === "looking" && inventory && <Spinner />}
        {state !== "looking" && draft.root.trim() !== "" && (
          <Button look="quiet" icon={RefreshCw} onClick={ask}>
            {state === "unasked" ? "Check now" : "Check again"}
          </Button>
        )}
      </div>
      {state === "unasked" && (
        <Empty icon={ScanSearch} title="See what would be taken">
          {words.invitation}
        </Empty>
      )}
      {state === "outdated" && (
        <Empty icon={ScanSearch} title="The settings have changed">
          Check again to see what they would take.
        </Empty>
      )}
      {state === "looking" && !inventory && !error && <Loading text={words.looking} />}
      {error && <Callout tone="bad" {...error} />}
      {inventory && <InventoryView inventory={inventory} draft={draft} set={set} check={check} />}
    </section>
  );
}
