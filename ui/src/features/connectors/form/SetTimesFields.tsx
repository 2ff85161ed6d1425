import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { Check, Plus, X } from "lucide-react";
import { Button } from "../../../components/Button";
import { Field } from "../../../components/Fields";
import { Select } from "../../../components/Select";
import { desktop } from "../../../ipc/commands";
import {
  ascending,
  comingMoment,
  cronOf,
  DAY_NAMES,
  type SetTimes,
  setTimesOf,
  twoDigits,
  WEEK,
} from "../../../wording/schedules";
import { cronIn, type Timing } from "./timing";

const HOURS = Array.from({ length: 24 }, (_, hour) => hour);
const MINUTES = Array.from({ length: 12 }, (_, step) => step * 5);

export function SetTimesFields({ timing, onChange }: { timing: Timing; onChange: (timing: Timing) => void }) {
  const isCron = timing.repeat === "cron";
  const toCron = (): void => onChange({ ...timing, repeat: "cron", cron: cronOf(timing.times) });
  const toPicker = (): void => onChange({ ...timing, repeat: "times", times: setTimesOf(timing.cron) ?? timing.times });
  return (
    <>
      {isCron ? (
        <Field
          label="Cron expression"
          placeholder="30 7 * * 1-5"
          hint="Minute, hour, day, month and weekday, in this computer’s time zone."
          required
          pattern=".*\S.*"
          value={timing.cron}
          onChange={(cron) => onChange({ ...timing, cron })}
        />
      ) : (
        <Picker times={timing.times} onChange={(times) => onChange({ ...timing, times })} />
      )}
      <div className="upcoming">
        <Upcoming cron={cronIn(timing)} />
        <button type="button" className="link" onClick={isCron ? toPicker : toCron}>
          {isCron ? "Use the picker" : "Use cron"}
        </button>
      </div>
    </>
  );
}

function Picker({ times, onChange }: { times: SetTimes; onChange: (times: SetTimes) => void }) {
  const { days, hours, minute } = times;
  const toggle = (day: number): void => {
    const next = days.includes(day) ? days.filter((each) => each !== day) : [...days, day];
    if (next.length > 0) onChange({ ...times, days: next });
  };
  const free = HOURS.filter((hour) => !hours.includes(hour));
  const another = free.find((hour) => hour > (hours.at(-1) ?? 0)) ?? free[0];
  const numbered = (values: number[]): [number, string][] =>
    ascending(values).map((value) => [value, twoDigits(value)]);
  return (
    <>
      <div className="weekdays">
        {WEEK.map((day) => (
          <button
            key={day}
            type="button"
            aria-label={DAY_NAMES[day]}
            aria-pressed={days.includes(day)}
            onClick={() => toggle(day)}
          >
            {days.includes(day) && <Check />}
            {DAY_NAMES[day]?.slice(0, 3)}
          </button>
        ))}
      </div>
      <div className="row clocks">
        At
        {hours.map((hour, index) => (
          <span key={index} className="row clock">
            <Select
              label={`Hour of time ${index + 1}`}
              options={numbered([hour, ...free])}
              value={hour}
              onChange={(next) => onChange({ ...times, hours: hours.map((each) => (each === hour ? next : each)) })}
            />
            :
            {index === 0 ? (
              <Select
                label="Minute"
                options={numbered([minute, ...MINUTES])}
                value={minute}
                onChange={(next) => onChange({ ...times, minute: next })}
              />
            ) : (
              <>
                <span>{twoDigits(minute)}</span>
                <Button
                  look="quiet"
                  icon={X}
                  aria-label={`Remove time ${index + 1}`}
                  onClick={() => onChange({ ...times, hours: hours.filter((each) => each !== hour) })}
                />
              </>
            )}
          </span>
        ))}
        {another !== undefined && (
          <Button look="quiet" icon={Plus} onClick={() => onChange({ ...times, hours: [...hours, another] })}>
            Add a time
          </Button>
        )}
      </div>
    </>
  );
}

function Upcoming({ cron }: { cron: string }) {
  const { data, error } = useQuery({
    queryKey: ["upcoming times", cron],
    queryFn: () => (cron === "" ? [] : desktop.upcomingTimes(cron)),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  const times = data?.map((time) => comingMoment(time)).join(", ");
  return (
    <p className="hint grow" role="status" data-tone={error ? "bad" : undefined}>
      {error ? `${error.message} ${error.remedy}` : times && `Next: ${times}`}
    </p>
  );
}
