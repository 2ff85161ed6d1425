import { useMutation } from "@tanstack/react-query";
import { Gauge, KeyRound, Languages, type LucideIcon, Network, ScanText } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button } from "../../../components/Button";
import { TesseractMissing, useTesseract } from "../../../components/OcrLanguages";
import { engine } from "../../../ipc/commands";
import type { Connector, ConnectorChange, Problem, ProblemGroup } from "../../../ipc/types";
import { useModel } from "../../../state/models";
import { useConnectors } from "../../../state/overview";
import { count, quoted } from "../../../wording/format";
import { languageName } from "../../../wording/ocr";
import { ConnectorDialog } from "../../connectors/form/ConnectorDialog";
import { signInBy } from "../../connectors/form/signIn";
import { headline, remedyOf } from "../causes";
import { type RetryTarget, useRetry, useSyncing } from "../retry";
import { LimitDialog, OcrDialog, PasswordDialog } from "./dialogs";

type Props = {
  group: ProblemGroup;
  chosen?: Problem;
  /** The group's first page of problems. */
  sample: Problem[];
};

/** Names the cause, beside the button that mends it where a setting does. */
export function GroupHead({ group, chosen, sample }: Props) {
  const connectors = useConnectors().filter(({ name }) => group.connectors.includes(name));
  const target: RetryTarget = { code: group.code, cause: group.cause ?? undefined };
  const remedy = [chosen, ...sample].map((problem) => problem && remedyOf(problem)).find(Boolean);
  const [asking, setAsking] = useState<Connector[]>();
  const retry = useRetry(target, remedy === "ocr" ? "OCR could not read every page." : undefined);
  const syncing = useSyncing(group.connectors);
  const edit = useMutation({
    mutationFn: async ([targets, change]: [Connector[], ConnectorChange]) => {
      for (const { name } of targets) await engine.edit(name, change);
    },
    onSuccess: (_, [targets]) => retry(targets.map(({ name }) => name)),
  });
  const languages = useTesseract().data;
  const vision = useModel("vision");
  const fixing = asking && { connectors: asking, target, onClose: () => setAsking(undefined) };
  const button = (text: string, icon: LucideIcon, act = (): void => setAsking(connectors)): ReactNode => (
    <Button look="primary" icon={icon} busy={edit.isPending || syncing} onClick={act}>
      {text}
    </Button>
  );
  const head = (advice?: string, action?: ReactNode, below?: ReactNode): ReactNode => (
    <header className="panel-head group-head">
      <h2>{headline(group)}</h2>
      <p className="muted" role="status">
        {syncing ? "Syncing. What is mended leaves this list by itself." : advice}
      </p>
      {action}
      {below}
    </header>
  );

  switch (remedy) {
    case undefined:
      if (group.code === "model_failed")
        return head("Their text is stored and searched all the same. Try again, or change the model or the rules.");
      return head(
        group.needs_action ? "No setting mends this. Each document says what to do." : "Nothing has to be done.",
      );
    case "ocr": {
      if (connectors.every(({ ocr }) => ocr?.startsWith("command:")))
        return head("Your OCR program did not read these.");
      if (connectors.every(({ ocr }) => ocr === "vision"))
        return head("The vision model did not read these. It is set in Settings, under Models.");
      const dialog = fixing && <OcrDialog {...fixing} />;
      const off = connectors.filter(({ ocr }) => !ocr);
      const turnOn = button("Turn on OCR…", ScanText, () => setAsking(off));
      if (vision && off.length > 0) return head("Tesseract or your vision model can read scans.", turnOn, dialog);
      if (!languages) return head(undefined, undefined, <TesseractMissing />);
      if (off.length === 0)
        return head("OCR is on, and did not read these.", button("Choose languages…", Languages), dialog);
      const [only] = languages;
      if (only === undefined || languages.length > 1)
        return head("Tesseract is installed on this computer and can read scans.", turnOn, dialog);
      return head(
        `Tesseract is installed on this computer and can read scans in ${languageName(only)}.`,
        button("Turn on OCR and retry", ScanText, () => edit.mutate([off, { ocr: "tesseract", ocr_languages: only }])),
      );
    }
    case "password":
      return head(
        "A PDF is read once you give its password. Other files need a copy without one.",
        button("Enter a password…", KeyRound),
        fixing && <PasswordDialog {...fixing} />,
      );
    case "size":
    case "time":
    case "memory":
      return head(
        `The ${remedy} limit is a setting of ${named(connectors)}.`,
        button("Raise the limit…", Gauge),
        fixing && <LimitDialog {...fixing} limit={remedy} bytes={Math.max(0, ...sample.map(({ bytes }) => bytes))} />,
      );
    case "network":
    case "sign_in": {
      // Trust is given to one connector at a time.
      const own = connectors.filter(({ name }) => name === chosen?.connector);
      if (own.length === 0) return head();
      if (remedy === "network") {
        return head(
          `If you trust the site, let ${named(own)} reach addresses inside your own network.`,
          button("Allow private networks", Network, () => edit.mutate([own, { allow_private_networks: true }])),
        );
      }
      return head(
        `Give ${named(own)} a password, a token or a cookie for the site.`,
        button("Sign in…", KeyRound, () => setAsking(own)),
        fixing && (
          <ConnectorDialog
            connector={fixing.connectors[0]}
            remedy={{ signIn: signInBy("password") }}
            onClose={fixing.onClose}
          />
        ),
      );
    }
  }
}

function named(connectors: Connector[]): string {
  const [first] = connectors;
  return first && connectors.length === 1 ? quoted(first.name) : count(connectors.length, "connector");
}
