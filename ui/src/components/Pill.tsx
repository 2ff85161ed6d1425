import type { Label } from "../wording/labels";

export function Pill({ text, tone, hint }: Label) {
  return (
    <span className="pill" data-tone={tone} title={hint}>
      {text}
    </span>
  );
}
