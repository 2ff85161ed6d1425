import { useMutation } from "@tanstack/react-query";
import { KeyRound, Network } from "lucide-react";
import { useState } from "react";
import { Button } from "../../components/Button";
import { engine } from "../../ipc/engine";
import type { Problem } from "../../ipc/types";
import { useRequestedSyncs, useSync } from "../../state/actions";
import { useConnectors } from "../../state/overview";
import { ConnectorDialog } from "../connectors/form/ConnectorDialog";
import { signInBy } from "../connectors/form/signIn";

/** Changes the setting that mends a problem, and tries again. Shows nothing where no setting does. */
export function RemedyButton({ problem: { connector: name, code, cause } }: { problem: Problem }) {
  const connector = useConnectors().find((each) => each.name === name);
  const [editing, setEditing] = useState(false);
  const sync = useSync();
  const syncing = useRequestedSyncs().includes(name);
  const allow = useMutation({
    mutationFn: () => engine.edit(name, { allow_private_networks: true }),
    onSuccess: () => sync.mutate({ name, retry_failed: true }),
  });
  if (cause === "private_address") {
    return (
      <Button look="primary" icon={Network} busy={allow.isPending || syncing} onClick={() => allow.mutate()}>
        Allow private networks
      </Button>
    );
  }
  if (code !== "login_required" || !connector) return null;
  return (
    <>
      <Button look="primary" icon={KeyRound} busy={syncing} onClick={() => setEditing(true)}>
        Sign in…
      </Button>
      {editing && (
        <ConnectorDialog
          connector={connector}
          remedy={{ signIn: signInBy("password") }}
          onClose={() => setEditing(false)}
        />
      )}
    </>
  );
}
