import { useMutation } from "@tanstack/react-query";
import { FolderSearch, Pencil } from "lucide-react";
import { Button } from "../../components/Button";
import { Callout } from "../../components/Callout";
import { Dialog } from "../../components/Dialog";
import { desktop, engine } from "../../ipc/commands";
import type { ConnectorStatus, EngineError, FolderMatch } from "../../ipc/types";
import { useFormMutation } from "../../state/actions";
import { providerOf } from "../../state/catalog";
import { count, number, quoted } from "../../wording/format";
import { useFirstSync } from "./firstSync";

const WAITING = "It will not sync by itself until you edit it or press “Try again”.";

type Props = { connector: ConnectorStatus; error: EngineError; onEdit: () => void };
type Place = FolderMatch & { root: string };

export function Unavailable({ connector, error, onEdit }: Props) {
  const { name, kind, waits_for_user } = connector;
  const isLocal = providerOf(connector).can.local;
  const locate = useMutation({
    mutationFn: async (): Promise<Place | null> => {
      const root = await (providerOf(connector).can.tree ? desktop.pickFolder() : desktop.pickFile());
      return root === null ? null : { root, ...(await engine.fit(name, root)) };
    },
  });
  return (
    <Callout tone="bad" {...error} message={waits_for_user ? `${error.message} ${WAITING}` : error.message}>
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
      {locate.data && <LocateDialog connector={connector} place={locate.data} onClose={locate.reset} />}
    </Callout>
  );
}

/** Asks before anything in the chosen place is read. */
function LocateDialog(props: { connector: ConnectorStatus; place: Place; onClose: () => void }) {
  const { name, kind } = props.connector;
  const { root, documents, found } = props.place;
  const firstSync = useFirstSync();
  const move = useFormMutation(async () => firstSync(await engine.edit(name, { root }), false), props.onClose);
  const isDoubtful = found * 2 < documents;
  const finding = `It has ${found === documents ? "all" : number(found)} of the ${count(documents, "document")} that Headwater knows.`;
  return (
    <Dialog
      title={`Point ${quoted(name)} at this ${kind}?`}
      description={root}
      onClose={props.onClose}
      action={{ text: isDoubtful ? "Read it anyway" : `Use this ${kind}`, danger: isDoubtful, mutation: move }}
    >
      {documents > 0 && providerOf(props.connector).can.tree && (
        <Callout
          tone={isDoubtful ? "warn" : "good"}
          message={finding}
          remedy={
            isDoubtful
              ? "It may be the wrong folder. All that is in it would be read, and sent to your destinations."
              : undefined
          }
        />
      )}
    </Dialog>
  );
}
