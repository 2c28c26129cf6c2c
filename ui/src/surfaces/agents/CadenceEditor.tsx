// Chooses a cadence, and shows the runs that it would give.

import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { ask } from "../../api/hooks";
import { Select, SelectField, TextField } from "../../kit/fields";
import { when } from "../../kit/time";
import { humanise } from "../../kit/words";
import { type Parts, textOf, UNITS, WEEK } from "./cadence";

const KINDS: { value: Parts["kind"]; label: string }[] = [
  { value: "interval", label: "At an interval" },
  { value: "week", label: "On days of the week" },
  { value: "month", label: "Each month" },
];
const MONTH = Array.from({ length: 31 }, (_, at) => ({ value: `${at + 1}`, label: at < 30 ? `${at + 1}` : "Last" }));

export function CadenceEditor({ parts, onChange }: { parts: Parts; onChange: (parts: Parts) => void }) {
  const set = (change: Partial<Parts>) => onChange({ ...parts, ...change });
  const toggle = (day: string) => set({ days: WEEK.filter((other) => parts.days.includes(other) !== (other === day)) });
  return (
    <>
      <div className="cadence">
        <SelectField label="Repeat" value={parts.kind} choices={KINDS} onChange={(kind) => set({ kind })} />
        {parts.kind === "interval" && (
          <>
            <TextField
              label="Every"
              className="input digits"
              inputMode="numeric"
              value={parts.count}
              onChange={(text) => set({ count: text.trim() })}
            />
            <Select
              aria-label="Unit"
              value={parts.unit}
              choices={UNITS.map((value) => ({ value, label: value }))}
              onChange={(unit) => set({ unit })}
            />
          </>
        )}
        {parts.kind === "month" && (
          <SelectField label="Day" value={parts.day} choices={MONTH} onChange={(day) => set({ day })} />
        )}
        {parts.kind !== "interval" && (
          <TextField
            label="Times"
            className="input digits"
            placeholder="08:00, 17:30"
            value={parts.times}
            onChange={(times) => set({ times })}
          />
        )}
      </div>
      {parts.kind === "week" && (
        <fieldset className="cadence-days" aria-label="Days">
          {WEEK.map((day) => (
            <label key={day}>
              <input
                type="checkbox"
                aria-label={humanise(day)}
                checked={parts.days.includes(day)}
                onChange={() => toggle(day)}
              />
              {humanise(day.slice(0, 3))}
            </label>
          ))}
        </fieldset>
      )}
      <NextRuns parts={parts} />
    </>
  );
}

function NextRuns({ parts }: { parts: Parts }) {
  const spelled = textOf(parts);
  const { data, error } = useQuery({
    ...ask("cadence_preview", { cadence: "text" in spelled ? spelled.text : "" }),
    enabled: "text" in spelled,
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  const problem = "lacks" in spelled ? spelled.lacks : error?.message;
  return (
    <section className="next-runs" aria-label="Next runs" aria-live="polite">
      {problem ? (
        <p className="soft">{problem}</p>
      ) : (
        data && (
          <>
            <h3>{data.words}</h3>
            <ol className="soft digits">
              {data.next.map((at) => (
                <li key={at}>{when(at)}</li>
              ))}
            </ol>
            {data.zone && <p className="faint">In your time zone, now {data.zone.replaceAll("_", " ")}</p>}
          </>
        )
      )}
    </section>
  );
}
