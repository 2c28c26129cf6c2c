// How many runs go at once, how long they are kept, and where they are sent.

import "./traces.css";
import { type ComponentProps, type FormEvent, useState } from "react";
import type { RunSetting, RunSettings as Settings } from "../../api/bindings";
import { useAnswer, useCommand } from "../../api/hooks";
import { Button } from "../../kit/Button";
import { Confirm } from "../../kit/Dialog";
import { Field } from "../../kit/fields";
import { Section } from "../../kit/layout";
import { moment } from "../../kit/locale";
import { Notice, Status } from "../../kit/Status";
import { Answered } from "../../kit/states";
import { counted, fileSize } from "../../kit/words";

export function RunSettings() {
  return (
    <Answered query={useAnswer("run_settings", {})}>
      {(now) => (
        // Each form starts afresh from what is saved.
        <>
          <AtOnce key={now.atOnce} now={now} />
          <Keeping key={`${now.keepDays} ${now.keepCount} ${now.keepMegabytes}`} now={now} />
          <Collector key={`${now.endpoint} ${now.link} ${now.prompts}`} now={now} />
        </>
      )}
    </Answered>
  );
}

/** A form that offers Save once something in it has changed. */
function useForm(says: string) {
  const [edited, setEdited] = useState(false);
  const set = useCommand("run_settings_set", { says, showsFailure: true, done: () => setEdited(false) });
  return {
    save: (settings: RunSetting[]) => set.mutate({ settings }),
    props: (submit: (data: FormData) => void) => ({
      className: "card padded stack",
      onChange: () => setEdited(true),
      onSubmit: (event: FormEvent<HTMLFormElement>) => {
        event.preventDefault();
        submit(new FormData(event.currentTarget));
      },
    }),
    input: (label: string, { help, ...input }: ComponentProps<"input"> & { help?: string }) => (
      <Field label={label} help={help} failure={set.error?.field === input.name ? set.error?.message : undefined}>
        {(control) => <input {...control} {...input} className="input" />}
      </Field>
    ),
    end: edited && (
      <>
        {set.error && !set.error.field && <Notice is="fail">{set.error.message}</Notice>}
        <div className="dialog-buttons">
          <Button type="submit" look="primary" busy={set.isPending}>
            Save
          </Button>
        </div>
      </>
    ),
  };
}

const whole = (name: string, defaultValue: number) => ({
  name,
  defaultValue,
  type: "number",
  min: 1,
  max: 1e9,
  required: true,
});

function AtOnce({ now }: { now: Settings }) {
  const form = useForm("Saved");
  return (
    <Section title="Queue" about="Builds, changes and answers beyond this number wait their turn, in order.">
      <form {...form.props((data) => form.save([{ key: "at_once", value: Number(data.get("at_once")) }]))}>
        <div className="run-numbers">{form.input("Runs at once", whole("at_once", now.atOnce))}</div>
        {form.end}
      </form>
    </Section>
  );
}

function Keeping({ now }: { now: Settings }) {
  const form = useForm("Saved");
  const { data: size } = useAnswer("ledger_size", {});
  const [lowered, setLowered] = useState<RunSetting[] | null>(null);
  const before = { keep_days: now.keepDays, keep_count: now.keepCount, keep_megabytes: now.keepMegabytes };
  const submit = (data: FormData) => {
    const limits = (Object.keys(before) as (keyof typeof before)[]).map((key) => ({
      key,
      value: Number(data.get(key)),
    }));
    (limits.some(({ key, value }) => value < before[key]) ? setLowered : form.save)(limits);
  };
  return (
    <Section
      title="Keeping"
      about="The oldest runs go once any limit is passed. Cost totals stay, and so does what needs you."
    >
      <form {...form.props(submit)}>
        <div className="run-numbers">
          {form.input("Days", whole("keep_days", now.keepDays))}
          {form.input("Runs", whole("keep_count", now.keepCount))}
          {form.input("Megabytes", whole("keep_megabytes", now.keepMegabytes))}
        </div>
        {size && (
          <p className="faint">
            {size.oldestAt === null
              ? "No runs are kept yet."
              : `${counted(size.runs, "run")} in ${fileSize(size.bytes)}, since ${moment(size.oldestAt)}.`}
          </p>
        )}
        {form.end}
      </form>
      {lowered && (
        <Confirm
          title="Keep less?"
          verb="Save and delete"
          danger
          onConfirm={() => form.save(lowered)}
          onClose={() => setLowered(null)}
        >
          Runs beyond the new limits are deleted now. To keep a copy, export them from Traces first.
        </Confirm>
      )}
    </Section>
  );
}

function Collector({ now }: { now: Settings }) {
  const form = useForm("Saved");
  const submit = (data: FormData) =>
    form.save([
      { key: "endpoint", value: String(data.get("endpoint")).trim() || null },
      { key: "link", value: String(data.get("link")).trim() || null },
      { key: "prompts", value: data.has("prompts") },
    ]);
  return (
    <Section
      title="OpenTelemetry"
      about="Send each run's timings, tokens and outcome to a collector, such as Jaeger."
      actions={now.endpoint ? <Delivery /> : <Status is="off" />}
    >
      <form {...form.props(submit)}>
        {form.input("Endpoint", {
          name: "endpoint",
          defaultValue: now.endpoint ?? "",
          placeholder: "http://127.0.0.1:4318",
          help: "OTLP over HTTP. Leave it empty to send nothing.",
        })}
        {form.input("Link template", {
          name: "link",
          defaultValue: now.link ?? "",
          placeholder: "http://localhost:16686/trace/{trace_id}",
          help: "Gives each run that was sent a link to the collector's own viewer.",
        })}
        <div>
          <label className="line">
            <input type="checkbox" name="prompts" defaultChecked={now.prompts} />
            Include prompts, answers, titles and errors
          </label>
          <p className="faint">They only ever go to an endpoint on this machine. Private runs' text goes there too.</p>
        </div>
        {now.endpoint && now.prompts && !now.local && (
          <Notice is="info">This endpoint is not on this machine, so no text is sent.</Notice>
        )}
        {now.endpoint && <Problem />}
        {form.end}
      </form>
    </Section>
  );
}

function Delivery() {
  const { data } = useAnswer("otlp_delivery", {});
  if (!data) return null;
  if (data.sent + data.dropped === 0) return <Status is={data.problem ? "warn" : "not_run"}>Nothing sent yet</Status>;
  return (
    <Status is={data.problem ? "warn" : "ok"}>
      {counted(data.sent, "run")} sent{data.dropped > 0 && `, ${data.dropped} dropped`}
    </Status>
  );
}

function Problem() {
  const problem = useAnswer("otlp_delivery", {}).data?.problem;
  return problem && <Notice is="warn">{problem}</Notice>;
}
