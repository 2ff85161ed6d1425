// Destinations and models that are stuck. They are mended on their own screens.
import { useQuery } from "@tanstack/react-query";
import { Button } from "../../components/Button";
import { Callout } from "../../components/Callout";
import type { EngineError } from "../../ipc/types";
import { useNavigation } from "../../state/navigation";
import { overviewQuery } from "../../state/overview";
import { quoted } from "../../wording/format";

type Failure = { what: string; error: EngineError; screen: keyof typeof OPEN };

const OPEN = { destinations: "Open Destinations", settings: "Open Settings" };

export function useFailures(): Failure[] {
  const { destinations = [], models = [] } = useQuery(overviewQuery).data ?? {};
  return [
    ...models.flatMap(({ role, error }): Failure[] =>
      error ? [{ what: `The ${role} model is stuck.`, error, screen: "settings" }] : [],
    ),
    ...destinations.flatMap(({ name, error }): Failure[] =>
      error ? [{ what: `The destination ${quoted(name)} is behind.`, error, screen: "destinations" }] : [],
    ),
  ];
}

export function Failures({ failures }: { failures: Failure[] }) {
  const { go } = useNavigation();
  return (
    <div className="panel grow">
      <header className="panel-head">
        <div>
          <h2>Some work is waiting</h2>
          <p className="muted">Syncs and search by words go on. The rest catches up by itself once this is mended.</p>
        </div>
      </header>
      <ul className="stopped">
        {failures.map(({ what, error, screen }) => (
          <li key={what}>
            <Callout tone="bad" {...error} message={`${what} ${error.message}`}>
              <Button onClick={() => go({ screen })}>{OPEN[screen]}</Button>
            </Callout>
          </li>
        ))}
      </ul>
    </div>
  );
}
