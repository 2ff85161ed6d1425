import { useMutation } from "@tanstack/react-query";
import { Eye, Pause, Pencil, Play, RefreshCw, RotateCcw, ShieldCheck, Square, Terminal, Trash2 } from "lucide-react";
import { useState } from "react";
import { AcceptanceNote } from "../../components/Acceptance";
import { Button } from "../../components/Button";
import { Menu, type MenuEntry } from "../../components/Menu";
import { Pill } from "../../components/Pill";
import { engine } from "../../ipc/commands";
import type { ConnectorStatus } from "../../ipc/types";
import { useSync } from "../../state/actions";
import { ICONS, providerOf } from "../../state/catalog";
import { useNavigation } from "../../state/navigation";
import { useCollections, useShortPath } from "../../state/overview";
import { placeOf, reach, takesSyncs } from "../../wording/connectors";
import { isAutomatic, scheduleText } from "../../wording/schedules";
import { useActivity } from "./activity";
import { HeldDeletions, HeldDialog, LeftOutDialog, MissingDialog } from "./Deletions";
import { ConnectorDialog } from "./form/ConnectorDialog";
import { LastRun } from "./LastRun";
import { LiveRun } from "./LiveRun";
import { PreviewDialog } from "./PreviewDialog";
import { RemoveDialog } from "./RemoveDialog";
import { SendingDialog } from "./Sending";
import { connectorLabel, problemsLabel } from "./status";
import { Unavailable } from "./Unavailable";
import { Warnings } from "./Warnings";

const DIALOGS = {
  edit: ConnectorDialog,
  mend: FixDialog,
  preview: PreviewDialog,
  held: HeldDialog,
  missing: MissingDialog,
  leftOut: LeftOutDialog,
  remove: RemoveDialog,
  sending: SendingDialog,
};

export function ConnectorCard({ connector, starting }: { connector: ConnectorStatus; starting: boolean }) {
  const { name, stream } = connector;
  const error = stream?.error ?? connector.error;
  const activity = useActivity(connector, starting);
  const { state, progress } = activity;
  const { go } = useNavigation();
  const shortPath = useShortPath();
  const manyCollections = useCollections().length > 1;
  const [dialog, setDialog] = useState<keyof typeof DIALOGS>();
  const sync = useSync();
  const stop = useMutation({ mutationFn: () => engine.stop(name) });
  const busy = starting || progress !== null;
  const pause = useMutation({ mutationFn: (paused: boolean) => engine.edit(name, { paused }) });
  const isPaused = connector.paused && isAutomatic(connector);
  const showsNotes = !starting && !activity.isUnfolded;
  const label = connectorLabel(connector, activity, starting);
  const { item, icon, can } = providerOf(connector);
  const Icon = ICONS[icon];
  const facts = [...reach(connector), ...(manyCollections ? [`collection ${connector.collection}`] : [])];
  const cadence = connector.polling ? "checked at intervals" : scheduleText(connector);
  const place = placeOf(connector);
  const showsProblems = !busy && connector.problems > 0 && (stream !== null || state === "has_problems");
  const mend = (): void => setDialog("mend");
  const OpenDialog = dialog && DIALOGS[dialog];

  const syncs: MenuEntry[] = [
    { text: "Preview a sync…", icon: Eye, act: () => setDialog("preview") },
    { text: `Verify every ${item}`, icon: ShieldCheck, act: () => sync.mutate({ name, verify: true }) },
    { text: `Retry failed ${item}s`, icon: RotateCcw, act: () => sync.mutate({ name, retry_failed: true }) },
  ];
  const pausing: MenuEntry = isPaused
    ? { text: "Resume", icon: Play, act: () => pause.mutate(false) }
    : { text: connector.watch ? "Pause watching" : "Pause the schedule", icon: Pause, act: () => pause.mutate(true) };
  const menu: MenuEntry[][] = [
    [{ text: "Edit…", icon: Pencil, act: () => setDialog("edit") }, ...(isAutomatic(connector) ? [pausing] : [])],
    ...(takesSyncs(connector) && !can.receives ? [syncs.map((entry) => ({ ...entry, disabled: busy }))] : []),
    [{ text: "Remove…", icon: Trash2, danger: true, act: () => setDialog("remove") }],
  ];

  return (
    <li className="panel card connector" aria-label={name} aria-busy={busy} data-state={state}>
      <div className="row">
        <Icon className="card-icon" />
        <div className="grow">
          <h2 className="clip" title={name}>
            <bdi>{name}</bdi>
          </h2>
          <p className="muted whereabouts">
            <span className="clip" title={[place, ...facts].join(" · ")}>
              <bdi>{shortPath(place)}</bdi>
              {facts.map((fact) => ` · ${fact}`)}
            </span>
            <span aria-hidden>·</span>
            <button
              type="button"
              className="link clip cadence"
              title={`Change when it syncs: ${cadence}`}
              onClick={() => setDialog("edit")}
            >
              {cadence}
            </button>
          </p>
        </div>
        {showsProblems && (
          <button type="button" className="pill-link" onClick={() => go({ screen: "problems", connector: name })}>
            <Pill {...problemsLabel(connector)} hint="Show the problems" />
          </button>
        )}
        {(stream || !showsProblems) && <Pill {...label} />}
        {isPaused && (
          <Button icon={Play} busy={pause.isPending} onClick={() => pause.mutate(false)}>
            Resume
          </Button>
        )}
        {can.receives && (
          <Button icon={Terminal} onClick={() => setDialog("sending")}>
            How to send…
          </Button>
        )}
        {takesSyncs(connector) && busy && (
          <Button icon={Square} busy={progress?.stage === "stopping"} onClick={() => stop.mutate()}>
            Stop
          </Button>
        )}
        {takesSyncs(connector) && !busy && (
          <Button icon={RefreshCw} onClick={() => sync.mutate({ name })}>
            {connector.error ? "Try again" : "Sync"}
          </Button>
        )}
        <Menu label={`More for ${name}`} groups={menu} />
      </div>
      {connector.unaccepted && (
        <AcceptanceNote
          subject={{ connector: name }}
          message="It came with a restore or a copy, and does nothing by itself until you accept it."
        />
      )}
      {showsNotes && error && <Unavailable connector={connector} error={error} onEdit={mend} />}
      {showsNotes && <Warnings connector={connector} onEdit={mend} />}
      {showsNotes && !error && connector.deletions_held > 0 && (
        <HeldDeletions connector={connector} onReview={() => setDialog("held")} />
      )}
      {progress && activity.isUnfolded ? (
        <LiveRun progress={progress} isPartial={activity.isPartial} />
      ) : (
        <LastRun connector={connector} changes={progress} onOpen={setDialog} />
      )}
      {OpenDialog && <OpenDialog connector={connector} onClose={() => setDialog(undefined)} />}
    </li>
  );
}

/** The edit dialog as opened from an error or a warning, which only a new sync can clear. */
function FixDialog(props: { connector: ConnectorStatus; onClose: () => void }) {
  return <ConnectorDialog {...props} remedy={{}} />;
}
