import { useMutation } from "@tanstack/react-query";
import { FileText, FolderOpen } from "lucide-react";
import { Button } from "../../../components/Button";
import { Field } from "../../../components/Fields";
import { desktop } from "../../../ipc/engine";
import type { Connector } from "../../../ipc/types";
import { capitalised } from "../../../wording/format";
import type { Form } from "./draft";

type Props = Form & { connector?: Connector; check: Form["set"] };

export function FolderFields({ draft, set, connector, check }: Props) {
  const pick = useMutation({ mutationFn: desktop.pick, onSuccess: (root) => root !== null && check({ root }) });
  return (
    <Field
      label={connector ? capitalised(connector.kind) : "Folder or file"}
      placeholder="Type a path, or choose one"
      autoFocus={!connector}
      value={draft.root}
      onChange={(root) => set({ root })}
    >
      {connector?.kind !== "file" && (
        <Button icon={FolderOpen} disabled={pick.isPending} onClick={() => pick.mutate("folder")}>
          Folder…
        </Button>
      )}
      {connector?.kind !== "folder" && (
        <Button icon={FileText} disabled={pick.isPending} onClick={() => pick.mutate("file")}>
          File…
        </Button>
      )}
    </Field>
  );
}
