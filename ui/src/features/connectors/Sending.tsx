import { useQuery } from "@tanstack/react-query";
import { Callout } from "../../components/Callout";
import { Dialog } from "../../components/Dialog";
import type { Key } from "../../components/KeyFields";
import { Snippet } from "../../components/Snippet";
import { Loading } from "../../components/States";
import { engine } from "../../ipc/commands";
import type { Connector } from "../../ipc/types";
import { quoted } from "../../wording/format";
import { curlLine, type Listener, listenerOf } from "./webhook";

export function Sending({ listener, secret }: { listener: Listener; secret: Key }) {
  return (
    <>
      <Snippet text={curlLine(listener, secret)} label="Copy the command" />
      <p className="hint">
        {secret.place === "variable"
          ? "The variable must be set in that terminal too."
          : "It holds the secret, so give it only to those who may add and delete documents."}
      </p>
      <p className="hint">
        The end of the address names the document. Sending to it again makes a new version, and DELETE withdraws it.
      </p>
    </>
  );
}

/** A secret in the keyring is read only for as long as this is open. */
export function SendingDialog({ connector, onClose }: { connector: Connector; onClose: () => void }) {
  const { name, root, secret_env } = connector;
  const { data: secret, error } = useQuery({
    queryKey: ["webhook secret", name, secret_env],
    queryFn: async (): Promise<Key> =>
      secret_env
        ? { place: "variable", value: secret_env }
        : { place: "keyring", value: await engine.webhookSecret(name) },
    gcTime: 0,
  });
  return (
    <Dialog
      title={`Send to ${quoted(name)}`}
      description="Run this in a terminal, or make the same request from any program."
      closeText="Close"
      onClose={onClose}
    >
      {secret && <Sending listener={listenerOf(root)} secret={secret} />}
      {error && (
        <Callout tone="bad" message={error.message} remedy="Unlock the keyring, or replace the secret under Edit." />
      )}
      {!secret && !error && <Loading text="Asking the keyring…" />}
    </Dialog>
  );
}
