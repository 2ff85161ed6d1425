import { useMutation } from "@tanstack/react-query";
import { FolderSearch, Pencil } from "lucide-react";
import { Button } from "../../components/Button";
import { Callout } from "../../components/Callout";
import { desktop, engine } from "../../ipc/engine";
import type { ConnectorStatus, EngineError } from "../../ipc/types";
import { useSync } from "../../state/actions";
import { originOfKind } from "../../wording/origins";

const WAITING = "It will not sync by itself until you edit it or press “Try again”.";

type Props = { connector: ConnectorStatus; error: EngineError; onEdit: () => void };

export function Unavailable({ connector: { name, kind, waits_for_user }, error, onEdit }: Props) {
  const isLocal = originOfKind(kind) === "local";
  const sync = useSync();
  const locate = useMutation({
    mutationFn: async () => {
      const root = await desktop.pick(kind);
      if (root === null) return;
      await engine.edit(name, { root });
      sync.mutate({ name });
    },
  });
  return (
    <Callout tone="bad" message={error.message} remedy={waits_for_user ? `${error.remedy} ${WAITING}` : error.remedy}>
      {!isLocal && (
        <Button icon={Pencil} onClick={onEdit}>
          Edit…
        </Button>
      )}
      {isLocal && error.code === "root_unavailable" && (
        <Button icon={FolderSearch} busy={locate.isPending} onClick={() => locate.mutate()}>
          Locate {kind}…
        </Button>
      )}
    </Callout>
  );
}
