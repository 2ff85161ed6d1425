import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import { engine } from "../../../ipc/commands";
import type { Model, Role } from "../../../ipc/types";
import { type Draft, settingOf } from "./draft";

/** The preview asks a server on this computer about the model, which a half-typed address must not trigger. */
const TYPING_PAUSE_MS = 300;

type Preview = {
  next?: Model;
  /** Shows the draft's preview at once, and tells whether it sends text to a host that was not on show before. */
  findsNewReceiver: () => Promise<boolean>;
};

export function usePreview(role: Role, draft: Draft): Preview {
  const [settled, setSettled] = useState(draft);
  useEffect(() => {
    const timer = setTimeout(setSettled, TYPING_PAUSE_MS, draft);
    return () => clearTimeout(timer);
  }, [draft]);
  const setting = settingOf(draft.provider === settled.provider ? settled : draft);
  const { data: next, refetch } = useQuery({
    queryKey: ["model preview", role, setting],
    queryFn: () => engine.previewModel(role, setting),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  const findsNewReceiver = async (): Promise<boolean> => {
    const { sends_to } = await engine.previewModel(role, settingOf(draft));
    if (sends_to === null || sends_to === next?.sends_to) return false;
    if (settled === draft) await refetch();
    else setSettled(draft);
    return true;
  };
  return { next, findsNewReceiver };
}
