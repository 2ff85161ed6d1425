import * as Dropdown from "@radix-ui/react-dropdown-menu";
import { Ellipsis, type LucideIcon } from "lucide-react";
import { type ReactNode, useRef } from "react";
import { Button } from "./Button";
import "./overlays.css";

export type MenuEntry = { text: string; icon: LucideIcon; act: () => void; disabled?: boolean; danger?: boolean };

/** A line is drawn between the groups. */
export function Menu({ label, groups }: { label: string; groups: MenuEntry[][] }) {
  // The action waits until focus is back on the button, so that a dialog it opens returns focus there.
  const chosen = useRef<MenuEntry>(undefined);
  const item = (entry: MenuEntry): ReactNode => (
    <Dropdown.Item
      key={entry.text}
      className="menu-item"
      data-danger={entry.danger}
      disabled={entry.disabled}
      onSelect={() => {
        chosen.current = entry;
      }}
    >
      <entry.icon />
      {entry.text}
    </Dropdown.Item>
  );
  const act = (): void => {
    if (chosen.current) queueMicrotask(chosen.current.act);
    chosen.current = undefined;
  };
  // A modal menu would add a style element, which the content security policy refuses.
  return (
    <Dropdown.Root modal={false}>
      <Dropdown.Trigger asChild>
        <Button icon={Ellipsis} aria-label={label} />
      </Dropdown.Trigger>
      <Dropdown.Portal>
        <Dropdown.Content className="menu" align="end" sideOffset={4} collisionPadding={8} onCloseAutoFocus={act}>
          {groups.map((group) => (
            <Dropdown.Group key={group[0]?.text} className="menu-group">
              {group.map(item)}
            </Dropdown.Group>
          ))}
        </Dropdown.Content>
      </Dropdown.Portal>
    </Dropdown.Root>
  );
}
