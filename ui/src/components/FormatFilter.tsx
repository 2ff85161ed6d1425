import { useQuery } from "@tanstack/react-query";
import { engine } from "../ipc/commands";
import { LIVE } from "../state/client";
import { formatName } from "../wording/labels";
import { Select } from "./Select";

type Props = { value: string | undefined; onChange: (format: string | undefined) => void };

export function FormatFilter({ value, onChange }: Props) {
  const { data: known = [] } = useQuery({ queryKey: [LIVE, "formats"], queryFn: engine.formats });
  if (known.length < 2 && value === undefined) return null;
  const formats = [...new Set(value === undefined ? known : [...known, value])]
    .map((format): [string, string] => [format, formatName(format)])
    .sort(([, a], [, b]) => a.localeCompare(b));
  return <Select label="Format" value={value} onChange={onChange} options={[[undefined, "Any format"], ...formats]} />;
}
