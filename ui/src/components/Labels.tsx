import { useQuery } from "@tanstack/react-query";
import { engine } from "../ipc/commands";
import { LIVE } from "../state/client";
import { Select } from "./Select";

export function LabelPill({ label }: { label: string | null | undefined }) {
  if (!label) return null;
  return (
    <span className="pill label clip" data-tone="busy" title={`Label: ${label}`}>
      <bdi>{label}</bdi>
    </span>
  );
}

type Props = { collection?: string; value: string | undefined; onChange: (label: string | undefined) => void };

export function LabelFilter({ collection, value, onChange }: Props) {
  const { data = [] } = useQuery({ queryKey: [LIVE, "labels", collection], queryFn: () => engine.labels(collection) });
  const labels = [...new Set(data.map(({ label }) => label).concat(value ?? []))];
  if (labels.length === 0) return null;
  const options = labels.map((label): [string, string] => [label, label]);
  return <Select label="Label" value={value} onChange={onChange} options={[[undefined, "Any label"], ...options]} />;
}
