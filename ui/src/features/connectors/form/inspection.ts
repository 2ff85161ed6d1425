// Asks the engine what a draft would take. Only a folder is ever asked about without the user's word.
import { useQuery } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import { desktop, engine } from "../../../ipc/commands";
import type { ConnectorChange, EngineError, Inventory } from "../../../ipc/types";
import { changeBetween, type Draft, mistakeIn, referenceOf } from "./draft";

const TYPING_PAUSE_MS = 300;

export type Inspection = {
  /** The state is `outdated` when the draft has since changed in a way that affects the answer. */
  state: "unasked" | "looking" | "answered" | "outdated";
  /** The previous answer stays here while the same folder is inspected again. */
  inventory?: Inventory;
  error: EngineError | null;
  check: (draft: Draft) => void;
};

/** The options that do not affect what would be taken. */
const UNRELATED =
  /^(root|name|collection|on_|keep_originals|dedup|password_env|ocr_languages|max_convert_|watch|every|cron)/;

function relevantChange(before: Draft, draft: Draft): ConnectorChange {
  return Object.fromEntries(Object.entries(changeBetween(before, draft)).filter(([name]) => !UNRELATED.test(name)));
}

/** `of` names the connector that `before` was made from. */
export function useInspection(before: Draft, draft: Draft, of?: string): Inspection {
  const [asked, setAsked] = useState(draft.provider.can.local && draft.root ? { draft, turn: 0 } : undefined);
  const samePlace = asked?.draft.provider === draft.provider && referenceOf(asked.draft) === referenceOf(draft);
  const signature = (each: Draft): string => JSON.stringify(relevantChange(before, each));
  const current = samePlace && signature(asked.draft) === signature(draft);
  const follows = samePlace && draft.provider.can.local;
  const query = useQuery({
    queryKey: ["inspection", of, asked && referenceOf(asked.draft), asked?.turn] as const,
    queryFn: () => {
      const subject = asked?.draft ?? draft;
      const mistake = mistakeIn(subject);
      return mistake
        ? Promise.reject(mistake)
        : engine.inspect(referenceOf(subject), relevantChange(before, subject), of);
    },
    enabled: asked !== undefined,
    placeholderData: (previous, earlier) =>
      follows && earlier?.queryKey[2] === referenceOf(draft) ? previous : undefined,
    staleTime: "static",
    gcTime: 0,
  });
  const [check] = useState(() => (next: Draft) => setAsked((last) => ({ draft: next, turn: (last?.turn ?? 0) + 1 })));

  useEffect(() => {
    const timer = follows && !current ? setTimeout(check, TYPING_PAUSE_MS, draft) : undefined;
    return () => clearTimeout(timer);
  }, [follows, current, draft, check]);
  useEffect(() => () => void desktop.cancel("inspection"), []);

  if (!samePlace) return { state: "unasked", error: null, check };
  if (!current && !follows) return { state: "outdated", error: null, check };
  const state = current && !query.isFetching ? "answered" : "looking";
  return { state, inventory: query.data, error: query.error, check };
}
