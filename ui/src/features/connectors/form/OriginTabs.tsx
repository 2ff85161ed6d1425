import type { LucideIcon } from "lucide-react";
import type { Origin } from "../../../wording/origins";
import { KIND_ICONS } from "../icons";

const TABS: [Origin, string, LucideIcon][] = [
  ["local", "Folder or file", KIND_ICONS.folder],
  ["web", "Web", KIND_ICONS.web],
  ["bucket", "Bucket", KIND_ICONS.bucket],
];

export function OriginTabs({ value, onChange }: { value: Origin; onChange: (origin: Origin) => void }) {
  return (
    <div className="origin-tabs">
      {TABS.map(([origin, text, Icon]) => (
        <button key={origin} type="button" aria-pressed={origin === value} onClick={() => onChange(origin)}>
          <Icon />
          {text}
        </button>
      ))}
    </div>
  );
}
