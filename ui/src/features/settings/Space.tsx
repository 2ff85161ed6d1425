import { useMutation, useQuery } from "@tanstack/react-query";
import { Scissors } from "lucide-react";
import { useState } from "react";
import { Button } from "../../components/Button";
import { Dialog } from "../../components/Dialog";
import { Select } from "../../components/Select";
import { engine } from "../../ipc/commands";
import type { Usage } from "../../ipc/types";
import { useFormMutation } from "../../state/actions";
import { notify } from "../../state/notices";
import { count, size } from "../../wording/format";
import { Section, Setting } from "./Setting";

const AGES: [string, string][] = [
  ["365d", "Over a year ago"],
  ["90d", "Over 90 days ago"],
  ["30d", "Over 30 days ago"],
  ["0d", "At any time"],
];

function parts({ versions, original_bytes, removed }: Usage): string {
  const originals = original_bytes ? `, with ${size(original_bytes)} of original files` : "";
  return `${count(versions, "version")}${originals}${removed ? ". It was removed, and this is its history." : ""}`;
}

export function Space() {
  // This query reads every version's size, so it does not follow each change of the library.
  const usage = useQuery({ queryKey: ["usage"], queryFn: engine.usage, gcTime: 0 });
  const [age, setAge] = useState("365d");
  const dryRun = useMutation({
    mutationFn: () => engine.prune(age, true),
    onSuccess: ({ versions }) => versions === 0 && notify("No version was replaced that long ago."),
  });
  const prune = useFormMutation(
    () => engine.prune(age, false),
    ({ versions }) => {
      notify(`Dropped ${count(versions, "old version")}.`);
      dryRun.reset();
      usage.refetch();
    },
  );
  const planned = dryRun.data;
  return (
    <Section title="Space">
      {usage.data?.map((one, index) => (
        <Setting key={index} title={one.connector} text={parts(one)}>
          <span className="strong">{size(one.text_bytes + one.original_bytes)}</span>
        </Setting>
      ))}
      <Setting title="Old versions" text="Drop those that a newer one replaced. A document’s newest always stays.">
        <Select label="Replaced" value={age} options={AGES} onChange={setAge} />
        <Button icon={Scissors} busy={dryRun.isPending} onClick={() => dryRun.mutate()}>
          Drop…
        </Button>
      </Setting>
      {planned && planned.versions > 0 && (
        <Dialog
          title={`Drop ${count(planned.versions, "old version")}?`}
          description={`Citations of ${count(planned.snapshots, "old text")} will stop working, for good. This frees ${size(planned.bytes)}.`}
          onClose={dryRun.reset}
          action={{ text: "Drop them", danger: true, mutation: prune }}
        />
      )}
    </Section>
  );
}
