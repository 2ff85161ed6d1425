import { useMutation } from "@tanstack/react-query";
import { Square } from "lucide-react";
import { Button } from "./Button";
import { Spinner } from "./Spinner";

export function Working({ text, stop }: { text: string; stop: () => Promise<unknown> }) {
  const stopping = useMutation({ mutationFn: stop });
  return (
    <div className="row">
      <Spinner />
      <p className="grow muted" role="status">
        {stopping.isSuccess ? "Stopping…" : text}
      </p>
      <Button icon={Square} onClick={() => stopping.mutate()}>
        Stop
      </Button>
    </div>
  );
}
