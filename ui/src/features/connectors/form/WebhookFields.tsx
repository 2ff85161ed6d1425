import { Callout } from "../../../components/Callout";
import { Choice, Field } from "../../../components/Fields";
import { KEY_PLACES, type Key } from "../../../components/KeyFields";
import { OptionFields } from "../../../components/OptionFields";
import { SelectField } from "../../../components/Select";
import type { Connector } from "../../../ipc/types";
import { Sending } from "../Sending";
import { EVERY_NETWORK, LOOPBACK, listenerOf, newSecret } from "../webhook";
import { bound, type Draft, type Form } from "./draft";

const HOSTS: [string, string][] = [
  [LOOPBACK, "This computer only"],
  [EVERY_NETWORK, "Other computers too"],
];
const AS_SAVED: Key = { place: "keyring", value: "" };

export function WebhookFields({ draft, set, connector }: Form & { connector?: Connector }) {
  const { secret } = draft;
  const { host, port } = listenerOf(draft.root);
  const listenAt = (...parts: string[]): void => set({ root: `webhook://${parts.join(":")}` });
  const saved = connector ? listenerOf(connector.root).host : LOOPBACK;
  const hosts = HOSTS.some(([each]) => each === saved) ? HOSTS : [...HOSTS, [saved, saved] as [string, string]];
  const isKept = connector?.secret_in_keyring;
  const keepIn = (place: Key["place"]): void =>
    set({ secret: place === "variable" ? { place, value: "" } : isKept ? AS_SAVED : newSecret() });
  return (
    <>
      <div className="field-row">
        <Field
          label="Port"
          type="number"
          required
          min={1}
          max={65535}
          value={port}
          onChange={(next) => listenAt(host, next)}
        />
        <SelectField
          label="Takes requests from"
          options={hosts}
          value={host}
          onChange={(next) => listenAt(next, port)}
        />
      </div>
      {host === EVERY_NETWORK && (
        <Callout
          tone="warn"
          message="The secret and the documents will cross the network unencrypted."
          remedy="Unless you trust the whole network, keep to this computer, behind a proxy with TLS or an SSH tunnel."
        />
      )}
      <div className="field-row">
        <SelectField label="Secret kept" options={KEY_PLACES} value={secret.place} onChange={keepIn} />
        {secret.place === "variable" && (
          <Field
            label="Variable’s name"
            hint="Set it to a long random text where Headwater is started."
            required
            value={secret.value}
            onChange={(value) => set({ secret: { place: "variable", value } })}
          />
        )}
      </div>
      {secret.place === "keyring" && isKept && (
        <Choice
          label="Replace the secret"
          hint="Senders that have the old one will be refused."
          checked={secret.value !== ""}
          onChange={(replace) => set({ secret: replace ? newSecret() : AS_SAVED })}
        />
      )}
      <OptionFields specs={draft.provider.options.filter(({ advanced }) => !advanced)} {...bound({ draft, set })} />
    </>
  );
}

export function WebhookPane({ draft, isNew }: { draft: Draft; isNew: boolean }) {
  const { secret } = draft;
  const missing =
    secret.place === "variable"
      ? "Name the variable to see the command."
      : "“How to send” on its card has the command, with the secret.";
  return (
    <section className="findings" aria-label="How to send">
      <div className="row findings-head">
        <h3>How to send</h3>
      </div>
      <p>{secret.value ? `Once it is ${isNew ? "added" : "saved"}, try this in a terminal.` : missing}</p>
      {secret.value && <Sending listener={listenerOf(draft.root)} secret={secret} />}
    </section>
  );
}
