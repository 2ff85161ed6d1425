import { useMutation, useQuery } from "@tanstack/react-query";
import { Callout } from "../../components/Callout";
import { Choice } from "../../components/Fields";
import { desktop, engine } from "../../ipc/commands";
import type { Settings } from "../../ipc/types";
import { Section } from "./Setting";

export function Background({ settings }: { settings: Settings }) {
  const change = useMutation({ mutationFn: engine.changeSettings });
  const hasTray = useQuery({ queryKey: ["has tray"], queryFn: desktop.hasTray }).data;
  const atLogin = useQuery({ queryKey: ["start at login"], queryFn: desktop.startAtLogin });
  const setAtLogin = useMutation({ mutationFn: desktop.setStartAtLogin, onSettled: () => atLogin.refetch() });
  const closing = hasTray
    ? "Closing the window leaves it working in the tray."
    : "This desktop has no tray, so closing the window ends them.";
  return (
    <Section title="In the background">
      <div className="setting">
        <Choice
          label="Notify me when a sync needs action"
          hint="One notification for such a sync, and none for a quiet one."
          checked={settings.notifications}
          onChange={(notifications) => change.mutate({ notifications })}
        />
      </div>
      <div className="setting stack">
        <Choice
          label="Start Headwater when I log in"
          hint={`Watching and schedules work only while it runs. ${hasTray === undefined ? "" : closing}`}
          checked={atLogin.data ?? false}
          onChange={(on) => setAtLogin.mutate(on)}
        />
        {atLogin.error && <Callout tone="warn" {...atLogin.error} />}
      </div>
    </Section>
  );
}
