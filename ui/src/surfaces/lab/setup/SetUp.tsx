// Everything about an experiment but its variants, as one form in four parts.

import "./setup.css";
import * as Tabs from "@radix-ui/react-tabs";
import { type FormEvent, useLayoutEffect, useRef, useState } from "react";
import type { ExperimentDetail, ExperimentSetup } from "../../../api/bindings";
import { catchUp } from "../../../api/changes";
import { useCommand } from "../../../api/hooks";
import { Dialog } from "../../../kit/Dialog";
import { Saving } from "../../../kit/Saving";
import { useKept } from "../../../kit/store";
import { openSetUp, type SetUpPart, settingUp } from "../query";
import { Checks } from "./Checks";
import { type Draft, draftOf, type PartProps, setupOf } from "./draft";
import { Inputs } from "./Inputs";
import { Models } from "./Models";
import { Tools } from "./Tools";

const PARTS: Record<SetUpPart, string> = { models: "Models", inputs: "Inputs", checks: "Checks", tools: "Tools" };

function partOf(field: string): SetUpPart {
  const [key] = field.split(".");
  if (key === "inputs" || key === "checks") return key;
  return key === "tools" || key === "stand_ins" ? "tools" : "models";
}

type Props = { detail: ExperimentDetail; setup: ExperimentSetup; part: SetUpPart };

export function SetUp({ detail, setup, part }: Props) {
  const experiment = detail.summary.id;
  // Escape loses no typing.
  const [edit, setEdit] = useKept<{ draft: Draft; from: string } | null>(`set up ${experiment}`, null);
  const present = JSON.stringify(setup);
  const draft = edit?.draft ?? draftOf(setup);
  const hide = () => settingUp.set(null);
  const end = () => {
    hide();
    setEdit(null);
  };
  const refresh = () => catchUp({ kind: "experiments" });
  const save = useCommand("experiment_set_up", { says: "Saved", showsFailure: true, done: () => refresh().then(end) });
  const failure = save.error;
  const isBehind = !!edit && edit.from !== present && !save.isPending;
  const submit = (event: FormEvent) => {
    event.preventDefault();
    if (!edit) return hide();
    save.mutate(
      { experiment, setup: setupOf(draft), version: detail.version },
      { onError: ({ field }) => (field ? openSetUp(partOf(field)) : refresh()) },
    );
  };

  const form = useRef<HTMLFormElement>(null);
  const [isBesideField, setBesideField] = useState(false);
  useLayoutEffect(() => {
    const message = form.current?.querySelector(".field-failure");
    setBesideField(!!message);
    message?.scrollIntoView({ block: "center" });
    form.current?.querySelector<HTMLElement>("[aria-invalid=true]")?.focus();
  }, [failure, part]);

  const props: PartProps = {
    experiment,
    draft,
    revise: (change) => {
      setEdit({ from: present, ...edit, draft: { ...draft, ...change } });
      if (failure) save.reset();
    },
    failureAt: (field) => (failure?.field === field ? failure.message : undefined),
  };
  const isTold = isBesideField || (isBehind && failure?.code === "conflict");
  const counts = { ...draft, tools: [...draft.tools, ...draft.standIns] };
  return (
    <Dialog title="Set up" onClose={hide}>
      <form ref={form} className="set-up" noValidate onSubmit={submit}>
        <Tabs.Root value={part} onValueChange={(to) => openSetUp(to as SetUpPart)}>
          <Tabs.List aria-label="Parts of the set-up">
            {(Object.keys(PARTS) as SetUpPart[]).map((each) => (
              <Tabs.Trigger key={each} value={each}>
                {PARTS[each]} {counts[each].length > 0 && <span className="faint digits">{counts[each].length}</span>}
              </Tabs.Trigger>
            ))}
          </Tabs.List>
          <Tabs.Content key={part} value={part} tabIndex={-1}>
            {part === "models" && <Models {...props} />}
            {part === "inputs" && <Inputs {...props} />}
            {part === "checks" && <Checks {...props} />}
            {part === "tools" && <Tools {...props} />}
          </Tabs.Content>
        </Tabs.Root>
        <Saving
          isBehind={isBehind}
          failure={isTold ? undefined : failure?.message}
          busy={save.isPending}
          onCancel={end}
        />
      </form>
    </Dialog>
  );
}
