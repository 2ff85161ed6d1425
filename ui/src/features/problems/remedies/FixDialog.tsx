import { type ReactNode, useState } from "react";
import { Checkboxes } from "../../../components/Checkboxes";
import { Dialog } from "../../../components/Dialog";
import type { Connector } from "../../../ipc/types";
import { useFormMutation } from "../../../state/actions";
import { type RetryTarget, useRetry } from "../retry";

export type FixProps = { connectors: Connector[]; target: RetryTarget; onClose: () => void };

type Props = FixProps & {
  title: string;
  description: string;
  action: string;
  ready: boolean;
  change: (connector: Connector) => Promise<unknown>;
  /** What to say if the sync clears nothing. */
  unfixed?: string;
  children: ReactNode;
};

/** Makes one change to each connector that is ticked, then syncs them. */
export function FixDialog(props: Props) {
  const { connectors, target, onClose, title, description, action, ready, change, unfixed, children } = props;
  const [ticked, setTicked] = useState(connectors.map(({ name }) => name));
  const retry = useRetry(target, unfixed);
  const save = useFormMutation(
    async () => {
      for (const connector of connectors) if (ticked.includes(connector.name)) await change(connector);
    },
    () => {
      retry(ticked);
      onClose();
    },
  );
  return (
    <Dialog
      title={title}
      description={description}
      onClose={onClose}
      action={{ text: action, disabled: !ready || ticked.length === 0, mutation: save }}
    >
      {children}
      {connectors.length > 1 && (
        <Checkboxes
          label="For these connectors"
          options={connectors.map(({ name }) => [name, name])}
          value={ticked}
          onChange={setTicked}
        />
      )}
    </Dialog>
  );
}
