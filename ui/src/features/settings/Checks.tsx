import { useQuery } from "@tanstack/react-query";
import { Stethoscope } from "lucide-react";
import { Button } from "../../components/Button";
import { Pill } from "../../components/Pill";
import { Unanswered } from "../../components/States";
import { engine } from "../../ipc/engine";
import { capitalised } from "../../wording/format";

export function Checks() {
  // Not live: the checks read the whole library.
  const checks = useQuery({ queryKey: ["doctor"], queryFn: engine.doctor });
  return (
    <section className="panel" aria-label="Checks">
      <header className="setting row">
        <h2 className="grow">Checks</h2>
        <Button icon={Stethoscope} busy={checks.isFetching} onClick={() => checks.refetch()}>
          Check again
        </Button>
      </header>
      {checks.error || !checks.data ? (
        <Unanswered query={checks} text="Checking…" />
      ) : (
        checks.data.map(({ check, ok, message, remedy }) => (
          <div key={check + message} className="setting row check">
            <div className="grow">
              <p className="strong">{capitalised(check.replaceAll("_", " "))}</p>
              <p className="muted">{message}</p>
              {remedy && <p>{remedy}</p>}
            </div>
            <Pill text={ok ? "OK" : "Needs attention"} tone={ok ? "good" : "bad"} />
          </div>
        ))
      )}
    </section>
  );
}
