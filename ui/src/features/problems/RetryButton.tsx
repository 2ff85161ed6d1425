import { RotateCcw } from "lucide-react";
import { Button } from "../../components/Button";
import { type Aim, useRetry, useSyncing } from "./retry";

export function RetryButton({ label, connectors, aim = {} }: { label: string; connectors: string[]; aim?: Aim }) {
  const retry = useRetry(aim);
  return (
    <Button icon={RotateCcw} busy={useSyncing(connectors)} onClick={() => retry(connectors)}>
      {label}
    </Button>
  );
}
