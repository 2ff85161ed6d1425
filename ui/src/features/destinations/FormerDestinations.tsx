import { useMutation } from "@tanstack/react-query";
import { Button } from "../../components/Button";
import { Callout } from "../../components/Callout";
import { engine } from "../../ipc/commands";
import type { FormerDestination } from "../../ipc/types";
import { useShortPath } from "../../state/overview";
import { count, quoted } from "../../wording/format";

/** Places that are no longer kept in step, and still hold what they were given. */
export function FormerDestinations({ formers }: { formers: FormerDestination[] }) {
  const shortPath = useShortPath();
  const dismiss = useMutation({ mutationFn: engine.dismissFormerDestination });
  return formers.map(({ name, url, erasures, left_at }) => (
    <Callout
      key={`${url} ${left_at}`}
      tone={erasures > 0 ? "warn" : "plain"}
      message={`${shortPath(url)}, which was ${quoted(name)}, ${erasures > 0 ? `may still hold ${count(erasures, "document")} that you have forgotten` : "still holds what it was given"}.`}
      remedy="Add it again to bring it in step. If you have deleted the text there yourself, dismiss this."
    >
      <Button busy={dismiss.isPending && dismiss.variables === url} onClick={() => dismiss.mutate(url)}>
        Dismiss
      </Button>
    </Callout>
  ));
}
