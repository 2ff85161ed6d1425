// Setting files aside with a pattern of their connector, and taking that back.

import { useMutation } from "@tanstack/react-query";
import { EyeOff, Undo2, X } from "lucide-react";
import { useState } from "react";
import { Button } from "../../components/Button";
import { Callout } from "../../components/Callout";
import { Dialog } from "../../components/Dialog";
import { Choices } from "../../components/Fields";
import { engine } from "../../ipc/commands";
import type { Connector, IgnoreScope, OnDelete, Problem } from "../../ipc/types";
import { useFormMutation, useSync } from "../../state/actions";
import { providerAt, providerOf } from "../../state/catalog";
import { useConnectors } from "../../state/overview";
import { quoted, splitPath } from "../../wording/format";
import { extensionOf } from "./causes";

type Pattern = { connector: string; pattern: string };
export type Ignored = Pattern & { what: string };

/** To a sync, a document that is ignored is one that was deleted. */
const FATES: Record<OnDelete, string> = {
  report: "stays in search, marked as missing",
  retract: "is withdrawn from search",
  mirror: "is withdrawn from search",
};

type Props = { problem: Problem; hasText: boolean; onIgnored: (ignored: Ignored) => void };

export function IgnoreButton(props: Props) {
  // The list may move on under the dialog, which stays with the document that it was opened for.
  const [asked, setAsked] = useState<Props>();
  const { problem } = props;
  const connector = useConnectors().find(({ name }) => name === (asked?.problem ?? problem).connector);
  if (!connector || !providerOf(connector).can.selects || providerOf(connector).can.only_stream) return null;
  return (
    <>
      <Button icon={EyeOff} onClick={() => setAsked(props)}>
        Ignore…
      </Button>
      {asked && <IgnoreDialog {...asked} connector={connector} onClose={() => setAsked(undefined)} />}
    </>
  );
}

function IgnoreDialog(props: Props & { connector: Connector; onClose: () => void }) {
  const { problem, hasText, connector, onIgnored, onClose } = props;
  const [scope, setScope] = useState<IgnoreScope>("file");
  const { item } = providerAt(problem.source);
  const file = quoted(splitPath(problem.name)[1]);
  const extension = extensionOf(problem.name);
  const fate = FATES[connector.on_delete];
  const sync = useSync();
  const ignore = useFormMutation(
    () => engine.ignore({ source: problem.source, connector: connector.name }, scope),
    ({ name, exclude }) => {
      sync.mutate({ name });
      const what = scope === "file" ? file : `every .${extension} ${item} of ${quoted(name)}`;
      onIgnored({ connector: name, pattern: exclude.at(-1) ?? "", what });
      onClose();
    },
  );
  const options: [IgnoreScope, string, string?][] = [
    ["file", `Just this ${item}`, hasText ? `The text that was read from it ${fate}.` : undefined],
  ];
  if (extension) {
    const hint = `Also those that have no problem. Any text that was read from them ${fate}.`;
    options.push(["type", `Every .${extension} ${item} of ${quoted(connector.name)}`, hint]);
  }
  return (
    <Dialog
      title={`Ignore ${file}?`}
      description="Syncs pass over what is ignored, and its problems leave this list. The original is not touched, and you can undo this."
      onClose={onClose}
      action={{ text: "Ignore", mutation: ignore }}
    >
      <Choices label="What to ignore" options={options} value={scope} onChange={setScope} />
    </Dialog>
  );
}

function UndoButton({ text, connector, pattern, onDone }: Pattern & { text: string; onDone?: () => void }) {
  const exclude = useConnectors().find(({ name }) => name === connector)?.exclude;
  const sync = useSync();
  const undo = useMutation({
    mutationFn: () => engine.edit(connector, { exclude: exclude?.filter((other) => other !== pattern) }),
    onSuccess: () => {
      sync.mutate({ name: connector });
      onDone?.();
    },
  });
  return (
    <Button icon={Undo2} busy={undo.isPending} onClick={() => undo.mutate()}>
      {text}
    </Button>
  );
}

export function JustIgnored({ ignored, onClose }: { ignored: Ignored; onClose: () => void }) {
  return (
    <div role="status">
      <Callout tone="plain" message={`Ignoring ${ignored.what}.`}>
        <UndoButton text="Undo" {...ignored} onDone={onClose} />
        <Button icon={X} look="quiet" aria-label="Dismiss" onClick={onClose} />
      </Callout>
    </div>
  );
}

export function patternsOf(connectors: Connector[]): Pattern[] {
  return connectors.flatMap(({ name, exclude }) => exclude.map((pattern) => ({ connector: name, pattern })));
}

export function IgnoredDialog({ patterns, onClose }: { patterns: Pattern[]; onClose: () => void }) {
  return (
    <Dialog
      title="Ignored"
      description="Syncs pass over whatever matches one of these. A star stands for any name."
      closeText="Close"
      onClose={onClose}
    >
      {patterns.length === 0 && <p className="muted">Nothing is ignored.</p>}
      <ul className="ignored">
        {patterns.map((each) => (
          <li key={`${each.connector} ${each.pattern}`} className="row">
            <span className="grow">
              <bdi>{each.pattern.replace(/^path:/, "/")}</bdi>
              <bdi className="hint">{each.connector}</bdi>
            </span>
            <UndoButton text="Stop ignoring" {...each} />
          </li>
        ))}
      </ul>
    </Dialog>
  );
}
