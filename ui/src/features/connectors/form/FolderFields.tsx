import { Field } from "../../../components/Fields";
import { PickButton } from "../../../components/PickButton";
import type { Connector } from "../../../ipc/types";
import { capitalised } from "../../../wording/format";
import type { Form } from "./draft";

type Props = Form & { connector?: Connector; check: Form["set"] };

export function FolderFields({ draft, set, connector, check }: Props) {
  return (
    <Field
      label={connector ? capitalised(connector.kind) : "Folder or file"}
      placeholder="Type a path, or choose one"
      autoFocus={!connector}
      value={draft.root}
      onChange={(root) => set({ root })}
    >
      {connector?.kind !== "file" && <PickButton onPick={(root) => check({ root })} />}
      {connector?.kind !== "folder" && <PickButton file onPick={(root) => check({ root })} />}
    </Field>
  );
}
