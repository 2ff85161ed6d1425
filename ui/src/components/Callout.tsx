import { CircleAlert, CircleCheck, Info, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import type { EngineError } from "../ipc/types";
import { type Remedied, Remedy } from "./Remedy";
import "./states.css";

const ICONS = { bad: CircleAlert, warn: TriangleAlert, plain: Info, good: CircleCheck };

type Props = Remedied & { tone: keyof typeof ICONS; message: string; children?: ReactNode };

/** A message with its remedy. The children are the buttons that act on it. */
export function Callout({ tone, message, remedy, action, children }: Props) {
  const Icon = ICONS[tone];
  return (
    <div className="callout" data-tone={tone} role={tone === "bad" ? "alert" : undefined}>
      <Icon />
      <div className="grow">
        <p className={remedy ? "strong" : undefined}>{message}</p>
        {remedy && <Remedy className="remedy" remedy={remedy} action={action} />}
      </div>
      {children && <div className="row">{children}</div>}
    </div>
  );
}

export function Callouts({ tone, items = [] }: { tone: Props["tone"]; items?: EngineError[] }) {
  return items.map((item) => <Callout key={item.message} tone={tone} {...item} />);
}
