// The checks of an experiment or of one input, and the menu that adds one.

import { Plus } from "lucide-react";
import { useRef } from "react";
import type { CheckKind } from "../../../api/bindings";
import { Button } from "../../../kit/Button";
import { DropMenu, Item } from "../../../kit/menus";
import { CheckForm } from "./CheckForm";
import type { CheckDraft, Draft, PartProps } from "./draft";
import { KINDS } from "./kinds";
import { FieldFailure } from "./parts";

export function Checks({ experiment, draft, revise, failureAt }: PartProps) {
  const { checks } = draft;
  return (
    <>
      <p className="soft">Every run is held to each of these. An input can also have checks of its own.</p>
      <CheckList
        experiment={experiment}
        checks={checks}
        draft={draft}
        failureAt={failureAt}
        onChange={(checks) => revise({ checks })}
      />
      <div>
        <AddCheck label="Add check" draft={draft} onAdd={(check) => revise({ checks: [...checks, check] })} />
      </div>
    </>
  );
}

type ListProps = Omit<PartProps, "revise"> & { checks: CheckDraft[]; onChange: (checks: CheckDraft[]) => void };

export function CheckList({ experiment, checks, draft, failureAt, onChange }: ListProps) {
  return (
    <>
      {checks.map((check, index) => (
        <CheckForm
          key={index}
          experiment={experiment}
          check={check}
          draft={draft}
          failureAt={(key) => failureAt(`checks.${index}${key && "."}${key}`)}
          onChange={(change) => onChange(checks.with(index, { ...check, ...change }))}
          onRemove={() => onChange(checks.toSpliced(index, 1))}
        />
      ))}
      <FieldFailure message={failureAt("checks")} />
    </>
  );
}

type AddProps = { label: string; look?: "quiet"; draft: Draft; onAdd: (check: CheckDraft) => void };

export function AddCheck({ label, look, draft, onAdd }: AddProps) {
  const button = useRef<HTMLButtonElement>(null);
  const hasAdded = useRef(false);
  // The menu would hand the focus back to its button.
  const focusNew = (event: Event) => {
    if (!hasAdded.current) return;
    hasAdded.current = false;
    const added = [...(button.current?.closest("fieldset, [role=tabpanel]")?.querySelectorAll(".check-form") ?? [])].at(
      -1,
    );
    const box = added?.querySelector<HTMLElement>(".check-fields :is(input, textarea)");
    if (box) event.preventDefault();
    box?.focus();
  };
  const add = (kind: CheckKind) => {
    const taken = new Set([draft, ...draft.inputs].flatMap(({ checks }) => checks.map(({ name }) => name)));
    let name = KINDS[kind].name;
    for (let count = 2; taken.has(name); count++) name = `${KINDS[kind].name} ${count}`;
    hasAdded.current = true;
    onAdd({ name, kind });
  };
  const trigger = (
    <Button ref={button} look={look} icon={Plus}>
      {label}
    </Button>
  );
  return (
    <DropMenu trigger={trigger} align="start" className="check-menu" onCloseAutoFocus={focusNew}>
      {(Object.keys(KINDS) as CheckKind[]).map((kind) => (
        <Item key={kind} onSelect={() => add(kind)}>
          {KINDS[kind].label}{" "}
          <span className="faint">
            {KINDS[kind].needsAgent && draft.mode !== "agent" ? "Needs agent mode" : KINDS[kind].passes[0]}
          </span>
        </Item>
      ))}
    </DropMenu>
  );
}
