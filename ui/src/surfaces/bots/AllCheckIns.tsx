// The switch and the daily cap for all check-ins.

import { type FormEvent, useId, useState } from "react";
import type { CheckInSettings } from "../../api/bindings";
import { useAnswer, useCommand } from "../../api/hooks";
import { Button } from "../../kit/Button";
import { Section } from "../../kit/layout";
import { Status } from "../../kit/Status";
import { Answered } from "../../kit/states";
import { counted } from "../../kit/words";

export const useAllOn = () => useAnswer("check_in_settings", {}).data?.isOn ?? true;

export function useTurnAll() {
  const set = useCommand("check_in_settings_set", { says: ({ isOn }) => `Check-ins are ${isOn ? "on" : "off"}` });
  return (isOn: boolean) => set.mutate({ isOn, dailyCap: null });
}

export function AllCheckIns() {
  const turn = useTurnAll();
  return (
    <Section title="All check-ins">
      <Answered query={useAnswer("check_in_settings", {})}>
        {(settings) => (
          <div className="card rows all-check-ins">
            <label>
              <input
                type="checkbox"
                aria-label="Let bots check in"
                checked={settings.isOn}
                onChange={(event) => turn(event.target.checked)}
              />
              <span className="grow">
                Let bots check in
                <span className="faint">Off stops them all, and keeps each bot's own settings.</span>
              </span>
              {settings.isOn ? <Status is="ok">On</Status> : <Status is="off" />}
            </label>
            <DailyCap {...settings} />
          </div>
        )}
      </Answered>
    </Section>
  );
}

function DailyCap({ dailyCap, usedToday }: CheckInSettings) {
  const id = useId();
  const [typed, setTyped] = useState<string>();
  const set = useCommand("check_in_settings_set", {
    says: (saved) => `At most ${counted(saved.dailyCap, "check-in")} a day will reach a model`,
    done: () => setTyped(undefined),
    showsFailure: true,
  });
  const save = (event: FormEvent) => {
    event.preventDefault();
    set.mutate({ isOn: null, dailyCap: Number(typed ?? dailyCap) });
  };
  return (
    <form onSubmit={save}>
      <div className="grow">
        <label htmlFor={id}>Daily cap</label>
        <p id={`${id}-about`} className={set.error ? "field-failure" : "faint"} role={set.error ? "alert" : undefined}>
          {set.error?.message ?? `Check-ins that may reach a model, across all bots. ${usedToday} so far today.`}
        </p>
      </div>
      {usedToday >= dailyCap && <Status is="warn">Reached</Status>}
      <input
        id={id}
        className="input digits"
        inputMode="numeric"
        maxLength={6}
        required
        aria-describedby={`${id}-about`}
        aria-invalid={!!set.error}
        value={typed ?? dailyCap}
        onChange={(event) => setTyped(event.target.value.replace(/\D/g, ""))}
      />
      {typed !== undefined && (
        <Button type="submit" look="primary" busy={set.isPending}>
          Save
        </Button>
      )}
    </form>
  );
}
