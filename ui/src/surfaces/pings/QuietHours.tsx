// The hours in which nothing is sent but a reminder for a set time.

import { type FormEvent, useState } from "react";
import type { QuietHours as Hours } from "../../api/bindings";
import { useCommand } from "../../api/hooks";
import { Button } from "../../kit/Button";
import { TextField } from "../../kit/fields";
import { Section } from "../../kit/layout";
import { Status } from "../../kit/Status";

const NIGHT: Hours = { from: "22:00", until: "07:00" };

function says(_: unknown, { hours }: { hours?: Hours | null }) {
  return hours ? `Quiet from ${hours.from} until ${hours.until}` : "Quiet hours are off";
}

export function QuietHours({ hours }: { hours: Hours | null }) {
  const set = useCommand("quiet_hours_set", { says });
  return (
    <Section title="Quiet hours" about="Pings wait until they end. A reminder for a set time still comes at its time.">
      <div className="card rows">
        <label>
          <input
            type="checkbox"
            aria-label="Keep quiet hours"
            checked={!!hours}
            onChange={(event) => set.mutate({ hours: event.target.checked ? NIGHT : null })}
          />
          <span className="grow">Keep quiet hours</span>
          {hours ? <Status is="ok">On</Status> : <Status is="off" />}
        </label>
        {hours && <Times key={`${hours.from} ${hours.until}`} saved={hours} />}
      </div>
    </Section>
  );
}

function Times({ saved }: { saved: Hours }) {
  const [hours, setHours] = useState(saved);
  const set = useCommand("quiet_hours_set", { says, showsFailure: true });
  const save = (event: FormEvent) => {
    event.preventDefault();
    set.mutate({ hours });
  };
  const time = (label: string, end: keyof Hours) => (
    <TextField
      label={label}
      className="input digits"
      aria-invalid={set.error?.field === end}
      placeholder={NIGHT[end]}
      value={hours[end]}
      onChange={(text) => setHours({ ...hours, [end]: text })}
    />
  );
  return (
    <form className="quiet-times wrap" onSubmit={save}>
      {time("From", "from")}
      {time("Until", "until")}
      {(hours.from !== saved.from || hours.until !== saved.until) && (
        <Button type="submit" look="primary" busy={set.isPending}>
          Save
        </Button>
      )}
      {set.error && (
        <p className="field-failure" role="alert">
          {set.error.message}
        </p>
      )}
    </form>
  );
}
