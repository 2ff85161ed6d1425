import type { DestinationProvider } from "../ipc/types";
import { schemeOf } from "../state/catalog";
import { Field } from "./Fields";
import { OptionFields } from "./OptionFields";
import { optionsFor, type Typed } from "./options";
import { PickButton } from "./PickButton";

export type Address = { url: string; options: Typed };

type Props = { provider: DestinationProvider; value: Address; set: (change: Partial<Address>) => void };

export function AddressFields({ provider, value: { url, options }, set }: Props) {
  const onUrl = (typed: string): void => set({ url: typed });
  const { label, example, hint } = provider.address;
  const specs = optionsFor(provider.options, schemeOf(provider, url)?.name);
  return (
    <>
      <Field
        label={label}
        placeholder={example}
        hint={hint || undefined}
        autoFocus
        required
        value={url}
        onChange={onUrl}
      >
        {provider.can.archive && <PickButton onPick={onUrl} />}
      </Field>
      <OptionFields specs={specs} typed={options} set={(change) => set({ options: { ...options, ...change } })} />
    </>
  );
}
