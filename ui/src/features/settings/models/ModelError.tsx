import { RefreshCw } from "lucide-react";
import { Button } from "../../../components/Button";
import { Callout } from "../../../components/Callout";
import type { Model } from "../../../ipc/types";
import { catalog, named } from "../../../state/catalog";
import { useSetModel } from "../../../state/models";
import { changeOf, draftOf } from "./draft";

/** Why a model's background work is stuck. Saving its setting again ends the wait for the next try. */
export function ModelError({ model }: { model: Model }) {
  const set = useSetModel(model.role);
  if (!model.error) return null;
  // Saving would let text leave this computer, which is for the dialog to offer.
  if (model.error.code === "not_set_up") return <Callout tone="bad" {...model.error} />;
  return (
    <Callout tone="bad" {...model.error}>
      <Button
        icon={RefreshCw}
        busy={set.isPending}
        onClick={() => set.mutate(changeOf(draftOf(named(catalog.models, model.provider), model.role, model)))}
      >
        Try now
      </Button>
    </Callout>
  );
}
