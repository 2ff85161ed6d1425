import type { LucideIcon } from "lucide-react";
import type { ComponentProps } from "react";
import { Spinner } from "./Spinner";

type Props = ComponentProps<"button"> & {
  look?: "plain" | "primary" | "danger" | "quiet";
  icon?: LucideIcon;
  /** A busy button ignores presses but, unlike a disabled one, keeps the keyboard's focus. */
  busy?: boolean;
};

export function Button({ look = "plain", icon: Icon, busy, onClick, children, ...rest }: Props) {
  return (
    <button
      type="button"
      className={children ? "button" : "button icon-only"}
      data-look={look}
      title={rest["aria-label"]}
      aria-disabled={busy || undefined}
      onClick={busy ? (event) => event.preventDefault() : onClick}
      {...rest}
    >
      {busy ? <Spinner /> : Icon && <Icon />}
      {children}
    </button>
  );
}
