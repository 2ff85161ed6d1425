import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { Dialog } from "../../components/Dialog";
import { Select } from "../../components/Select";
import { engine } from "../../ipc/commands";
import type { Settings } from "../../ipc/types";
import { count } from "../../wording/format";
import { Section, Setting } from "./Setting";

const KEPT = {
  runs_kept: { title: "Runs", noun: "run", text: "For each connector.", steps: [20, 50, 200, 1000, 5000] },
  events_kept: {
    title: "Events",
    noun: "event",
    text: "What a run did with one document. For the whole library.",
    steps: [1000, 10_000, 100_000, 1_000_000],
  },
};

export function HistoryKept({ settings }: { settings: Settings }) {
  return (
    <Section title="History kept">
      <Kept option="runs_kept" value={settings.runs_kept} />
      <Kept option="events_kept" value={settings.events_kept} />
    </Section>
  );
}

function Kept({ option, value }: { option: keyof typeof KEPT; value: number }) {
  const { title, noun, text, steps } = KEPT[option];
  const [fewer, setFewer] = useState<number>();
  const change = useMutation({
    mutationFn: (kept: number) => engine.changeSettings({ [option]: kept }),
    onSettled: () => setFewer(undefined),
  });
  const choices = [...new Set([...steps, value])].sort((one, other) => one - other);
  return (
    <Setting title={title} text={text}>
      <Select
        label={`${title} kept`}
        value={value}
        options={choices.map((kept) => [kept, `Last ${count(kept, noun)}`])}
        onChange={(kept) => (kept < value ? setFewer(kept) : change.mutate(kept))}
      />
      {fewer !== undefined && (
        <Dialog
          title={`Keep only the last ${count(fewer, noun)}?`}
          description="Older ones are erased from History as the next syncs run. Documents and their versions stay."
          onClose={() => setFewer(undefined)}
          action={{ text: "Keep fewer", danger: true, busy: change.isPending, act: () => change.mutate(fewer) }}
        />
      )}
    </Setting>
  );
}
