import { RotateCcw } from "lucide-react";
import { Button } from "../../components/Button";
import { type RetryTarget, useRetry, useSyncing } from "./retry";

type Props = { label: string; connectors: string[]; target?: RetryTarget };

export function RetryButton({ label, connectors, target = {} }: Props) {
  const retry = useRetry(target);
  return (
    <Button icon={RotateCcw} busy={useSyncing(connectors)} onClick={() => retry(connectors)}>
      {label}
    </Button>
  );
}
