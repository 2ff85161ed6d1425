import { BookOpen } from "lucide-react";
import { Button } from "../../components/Button";
import { Callout } from "../../components/Callout";
import { PathText } from "../../components/PathText";
import type { Problem } from "../../ipc/types";
import { useOriginal } from "../../state/actions";
import { providerAt } from "../../state/catalog";
import { useNavigation } from "../../state/navigation";
import { useShortPath } from "../../state/overview";
import { OperateAgain } from "../operations/OperateAgain";
import { IgnoreButton, type Ignored } from "./Ignoring";
import { PageStrip } from "./PageStrip";
import { RetryButton } from "./RetryButton";

type Props = { problem: Problem; urgent: boolean; onIgnored: (ignored: Ignored) => void };

export function ProblemDetail({ problem, urgent, onIgnored }: Props) {
  const { source, connector, state, code, cause } = problem;
  const { read } = useNavigation();
  const shortPath = useShortPath();
  const { open, locate } = useOriginal(problem);
  const opens = open && (code !== "unsupported_format" || cause === "ocr_is_off" || providerAt(source).can.links);
  const hasText = state !== "failed" && state !== "skipped";
  return (
    <section className="problem-detail" aria-label="The chosen document">
      <div className="row">
        <p className="strong grow">
          <PathText path={shortPath(source)} />
        </p>
        {hasText && (
          <Button look="quiet" icon={BookOpen} onClick={() => read({ source: { source, connector } })}>
            See what was read
          </Button>
        )}
      </div>
      <Callout tone={urgent ? "warn" : "plain"} {...problem} />
      <div className="row problem-actions">
        {opens && (
          <Button icon={open.icon} onClick={open.act}>
            {providerAt(source).can.local ? "Open" : open.text}
          </Button>
        )}
        <Button icon={locate.icon} onClick={locate.act}>
          {locate.text}
        </Button>
        {code === "model_failed" ? (
          <OperateAgain problem={problem} />
        ) : (
          !providerAt(source).can.receives && (
            <RetryButton label="Retry" connectors={[connector]} target={{ code, cause }} />
          )
        )}
        <IgnoreButton problem={problem} hasText={hasText} onIgnored={onIgnored} />
      </div>
      {problem.pages?.length ? <PageStrip key={`${connector} ${source} ${problem.bytes}`} problem={problem} /> : null}
    </section>
  );
}
