// Making a bot or changing one.

import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { type FormEvent, useState } from "react";
import type { Bot, BotForm, RoutingPreview } from "../../api/bindings";
import { ask, useAnswer, useCommand } from "../../api/hooks";
import { Dialog, DialogFoot } from "../../kit/Dialog";
import { Field, SelectField, TextField } from "../../kit/fields";
import { Notice } from "../../kit/Status";
import { CLASSIFICATIONS } from "../../kit/words";
import { go } from "../../shell/navigation";
import { isRefused } from "../build/RouteChoice";
import { ModelButton } from "../settings/ModelButton";
import { CloudYes } from "./CloudYes";
import { BLANK, changesOf, type Draft, draftOf, keyOf } from "./draft";
import { Sources } from "./Sources";
import { interval } from "./words";

const INTERVALS = [60, 120, 180, 240, 360, 480, 720, 1440];

type Props = { bot?: Bot; start?: Partial<Draft>; onClose: () => void };

export function BotDialog({ bot, start, onClose }: Props) {
  const [before] = useState(bot ? draftOf(bot) : { ...BLANK, ...start });
  const [draft, setDraft] = useState(before);
  const revise = (change: Partial<Draft>) => setDraft({ ...draft, ...change });
  const offered = useAnswer("bot_sources", {});
  const asked = ask("bot_routing", { bot: bot?.id ?? null, model: draft.model, sources: draft.sources });
  const routing = useQuery({ ...asked, placeholderData: keepPreviousData });

  const made = ({ id }: Bot) => {
    onClose();
    go({ at: "bots", bot: id });
  };
  const add = useCommand("bot_add", { says: ({ name }) => `Made ${name}`, done: made, showsFailure: true });
  const edit = useCommand("bot_edit", { says: "Saved", done: onClose, showsFailure: true });
  const { error: failure, isPending, reset } = bot ? edit : add;
  const unconfirmed = failure?.code === "unconfirmed" && routing.data;
  const failureOf = (field: keyof Draft) => (failure?.field === field ? failure.message : undefined);
  const send = (more?: BotForm) =>
    bot
      ? edit.mutate({ bot: bot.id, form: { ...changesOf(before, draft), ...more } })
      : add.mutate({ form: { ...draft, ...more } });
  const save = (event: FormEvent) => {
    event.preventDefault();
    send();
  };
  const intervals = [...new Set([...INTERVALS, before.minutes])].sort((a, b) => a - b);
  return (
    <Dialog title={bot ? `Edit ${bot.name}` : "New bot"} onClose={onClose}>
      <form className="stack bot-form" onSubmit={save}>
        <TextField
          label="Name"
          failure={failureOf("name")}
          placeholder="Inbox"
          value={draft.name}
          onChange={(name) => revise({ name })}
        />
        <Field label="Focus" failure={failureOf("focus")}>
          {(control) => (
            <textarea
              {...control}
              className="input"
              rows={3}
              placeholder="What is worth interrupting you for, and what is not"
              value={draft.focus}
              onChange={(event) => revise({ focus: event.target.value })}
            />
          )}
        </Field>
        <Sources
          offered={offered}
          chosen={draft.sources}
          failure={failureOf("sources")}
          onChange={(sources) => revise({ sources })}
        />
        {routing.data && (
          <Model
            routing={routing.data}
            isDefault={!draft.model}
            failure={failureOf("model") ?? routing.error?.message}
            onPick={(model) => revise({ model })}
          />
        )}
        <SelectField
          label="Check in"
          failure={failureOf("minutes")}
          help={draft.isOn && !before.isOn && "The first comes one interval from now."}
          value={draft.isOn ? `${draft.minutes}` : "off"}
          choices={[
            { value: "off", label: "Off: only when I press Run now" },
            ...intervals.map((minutes) => ({ value: `${minutes}`, label: interval(minutes) })),
          ]}
          onChange={(to) => revise(to === "off" ? { isOn: false } : { isOn: true, minutes: Number(to) })}
        />
        {failure && !unconfirmed && !(failure.field && failure.field in draft) && (
          <Notice is="fail">{failure.message}</Notice>
        )}
        <DialogFoot onCancel={onClose} busy={isPending}>
          {bot ? "Save" : "Make bot"}
        </DialogFoot>
      </form>
      {unconfirmed && (
        <CloudYes
          routing={unconfirmed}
          sources={offered.data?.filter(({ id }) => draft.sources.map(keyOf).includes(keyOf(id))) ?? []}
          onConfirm={() => send({ cloudConfirmed: true })}
          onClose={reset}
        />
      )}
    </Dialog>
  );
}

type ModelProps = { routing: RoutingPreview; isDefault: boolean; failure?: string; onPick: (model: string) => void };

function Model({ routing, isDefault, failure, onPick }: ModelProps) {
  const routes = useAnswer("model_settings", {}).data?.routes;
  const { label, meaning } = CLASSIFICATIONS[routing.classification];
  return (
    <div className="field">
      <p className="line bot-label">
        <span className="grow">Model</span>
        {isDefault ? (
          routing.model && <span className="faint">Follows your default</span>
        ) : (
          <button type="button" className="link" onClick={() => onPick("")}>
            Use the default
          </button>
        )}
      </p>
      <ModelButton
        label="Model"
        className="input"
        model={routing.model}
        location={routing.location}
        classification={routing.classification}
        disabled={!routes?.length}
        onPick={onPick}
      />
      {failure ? (
        <p className="field-failure" role="alert">
          {failure}
        </p>
      ) : isRefused(routing) ? (
        <Notice is="warn">{routing.reason}</Notice>
      ) : (
        <p className="faint">
          <strong>{label}</strong>, the highest of its sources. {meaning}
        </p>
      )}
    </div>
  );
}
