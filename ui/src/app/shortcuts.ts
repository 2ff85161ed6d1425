import { useEffect } from "react";
import { desktop } from "../ipc/commands";
import type { Navigation, Screen } from "../state/navigation";
import { useScreens } from "./screens";

const IS_MAC = navigator.userAgent.includes("Mac OS X");

export function shortcutOf(screen: Screen, index: number): { shown: string; spoken: string } {
  const key = screen === "search" ? "K" : index + 1;
  return IS_MAC ? { shown: `⌘${key}`, spoken: `Meta+${key}` } : { shown: `Ctrl+${key}`, spoken: `Control+${key}` };
}

function focusSearchBox(): boolean {
  const box = document.querySelector<HTMLInputElement>(".layer:not([inert]) input[type=search]");
  box?.focus();
  box?.select();
  return box !== null;
}

/** No shortcut works behind a dialog or a menu, where it would throw away what was being done. */
export function useShortcuts({ go }: Navigation): void {
  const screens = useScreens();
  useEffect(() => {
    function search(): void {
      go({ screen: "search" });
      // The search screen may have been open already, with the focus elsewhere.
      setTimeout(focusSearchBox);
    }
    function actionOf({ key, code }: KeyboardEvent): (() => unknown) | undefined {
      // Keys are matched by position, since some layouts need Shift for digits and some have no Latin letters.
      const screen = key === "," ? "settings" : screens[Number(/^Digit(\d)$/.exec(code)?.[1]) - 1];
      if (screen) return () => go({ screen });
      const letter = /^[ -~]$/.test(key) ? key : code.replace("Key", "");
      return { K: search, F: () => focusSearchBox() || search(), Q: desktop.quit }[letter.toUpperCase()];
    }
    function onKeyDown(event: KeyboardEvent): void {
      if (!(IS_MAC ? event.metaKey : event.ctrlKey) || event.altKey || event.defaultPrevented) return;
      const action = actionOf(event);
      if (!action || document.querySelector("[role=dialog], [role=menu]")) return;
      event.preventDefault();
      action();
    }
    window.addEventListener("keydown", onKeyDown);
    return () => window.removeEventListener("keydown", onKeyDown);
  }, [go, screens]);
}
