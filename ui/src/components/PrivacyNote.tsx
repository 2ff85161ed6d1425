import { Callout } from "./Callout";

type Props = { receiver: string | null; sent: string; pictures?: boolean };

/** Says whether text, or `pictures`, leave the machine. `sent` names what `receiver` would be given. */
export function PrivacyNote({ receiver, sent, pictures }: Props) {
  const [stays, leaves] = pictures
    ? ["The pictures that it is given stay", "Pictures of pages"]
    : ["The text that it is given stays", "Document text"];
  return receiver === null ? (
    <Callout tone="plain" message={`${stays} on this computer.`} />
  ) : (
    <Callout tone="warn" message={`${leaves} will leave this computer.`} remedy={`${sent} is sent to ${receiver}.`} />
  );
}
