import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { Dialog } from "../../../components/Dialog";
import { Ticks } from "../../../components/Ticks";
import type { Connector } from "../../../ipc/types";
import { type Aim, useRetry } from "../retry";

export type Mending = { connectors: Connector[]; aim: Aim; onClose: () => void };

type Props = Mending & {
  title: string;
  description: string;
  action: string;
  ready: boolean;
  change: (connector: Connector) => Promise<unknown>;
  /** What to say if the sync clears nothing. */
  unmended?: string;
  children: ReactNode;
};

/** Makes one change to each connector that is ticked, then syncs them. */
export function MendDialog(props: Props) {
  const { connectors, aim, onClose, title, description, action, ready, change, unmended, children } = props;
  const [ticked, setTicked] = useState(connectors.map(({ name }) => name));
  const retry = useRetry(aim, unmended);
  const save = useMutation({
    mutationFn: async () => {
      for (const connector of connectors) if (ticked.includes(connector.name)) await change(connector);
    },
    onSuccess: () => {
      retry(ticked);
      onClose();
    },
    meta: { showsOwnError: true },
  });
  return (
    <Dialog
      title={title}
      description={description}
      onClose={onClose}
      error={save.error}
      action={{ text: action, act: save.mutate, busy: save.isPending, disabled: !ready || ticked.length === 0 }}
    >
      {children}
      {connectors.length > 1 && (
        <Ticks
          label="For these connectors"
          options={connectors.map(({ name }) => [name, name])}
          value={ticked}
          onChange={setTicked}
        />
      )}
    </Dialog>
  );
}
