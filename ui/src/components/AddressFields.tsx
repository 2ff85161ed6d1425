import type { DestinationProvider } from "../ipc/types";
import { schemeOf } from "../state/catalog";
import { Field } from "./Fields";
import { OptionFields } from "./OptionFields";
import { optionsFor, type Typed } from "./options";
import { PickButton } from "./PickButton";

type Props = {
  provider: DestinationProvider;
  address: string;
  options: Typed;
  onAddress: (address: string) => void;
  onOptions: (options: Typed) => void;
};

export function AddressFields({ provider, address, options, onAddress, onOptions }: Props) {
  const { label, example, hint } = provider.address;
  const specs = optionsFor(provider.options, schemeOf(provider, address)?.name);
  return (
    <>
      <Field
        label={label}
        placeholder={example}
        hint={hint || undefined}
        autoFocus
        required
        value={address}
        onChange={onAddress}
      >
        {provider.can.archive && <PickButton onPick={onAddress} />}
      </Field>
      <OptionFields specs={specs} typed={options} set={(change) => onOptions({ ...options, ...change })} />
    </>
  );
}
