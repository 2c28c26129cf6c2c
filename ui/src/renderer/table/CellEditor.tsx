// Edits one cell, in a box laid over it. The box holds its own row's action, so a refresh that moves the rows
// neither loses the typing nor sends it to another row.

import { type KeyboardEvent, useEffect, useRef, useState } from "react";
import type { Action, FormField, Typed } from "../../api/bindings";
import { Button } from "../../kit/Button";
import { Floating } from "../../kit/Picker";
import { stillAttaching } from "../form/attaching";
import { ChoiceList } from "../form/ChoiceInput";
import { FieldInput, isRoomy } from "../form/FieldInput";
import { ROW_HEIGHT } from "./scroll";

export type Edit = {
  action: Action;
  field: FormField;
  cell: HTMLElement;
  /** What the host would not take, and why. */
  refused?: { typed: Typed; message: string };
};

/** Where the cursor goes after an edit. */
export type Onward = "stay" | "down" | "up" | "next" | "previous";

type Props = { edit: Edit; onSave: (typed: Typed, onward: Onward) => void; onCancel: () => void };

export function CellEditor({ edit: { field, cell, refused }, onSave, onCancel }: Props) {
  const [value, setValue] = useState(refused?.typed ?? field.initial);
  const form = useRef<HTMLFormElement>(null);
  const [early, setEarly] = useState<string>();
  const mustWait = () => {
    const failure = stillAttaching(form.current);
    if (failure) setEarly(failure.message);
    return !!failure;
  };
  const save = (onward: Onward) => mustWait() || onSave(value, onward);
  // A press elsewhere saves, and so does scrolling the cell away.
  useEffect(() => {
    const isWithin = (target: Element) =>
      target.closest(".floating") || target.closest("dialog")?.contains(cell) === false;
    const saveIfOutside = (event: Event) => {
      if (isWithin(event.target as Element)) return;
      if (mustWait()) {
        // The press could open another cell or page, and the file would be lost with this box.
        event.stopPropagation();
        if (event.type !== "wheel") event.preventDefault();
      } else if (event.type !== "click") onSave(value, "stay");
    };
    const events = ["pointerdown", "click", "wheel"];
    for (const name of events) document.addEventListener(name, saveIfOutside, true);
    return () => {
      for (const name of events) document.removeEventListener(name, saveIfOutside, true);
    };
  });

  const roomy = isRoomy(field);
  const picks = !roomy && (!!field.references || field.choices.length > 0);
  const onKeyDown = (event: KeyboardEvent) => {
    const isOwn = event.currentTarget.contains(event.target as Node);
    if (!isOwn || event.nativeEvent.isComposing || event.defaultPrevented) return;
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) save("stay");
    else if (event.key === "Enter" && !roomy) save(event.shiftKey ? "up" : "down");
    else if (event.key === "Tab" && !roomy) save(event.shiftKey ? "previous" : "next");
    else return;
    event.preventDefault();
  };
  const chosen = [...field.chosen, ...field.choices.filter((choice) => choice.value === field.initial)];

  return (
    <Floating
      anchor={cell}
      label={`Edit ${field.label}`}
      className={`cell-editor ${picks ? "picker" : roomy ? "roomy" : `edits-${field.kind}`}`}
      sideOffset={picks ? 2 : -ROW_HEIGHT}
      onClose={onCancel}
      onInteractOutside={(event) => event.preventDefault()}
      onCloseAutoFocus={(event) => event.preventDefault()}
    >
      {picks ? (
        // The list may hold a form for a new row, whose keys are its own.
        <div role="none" onKeyDown={(event) => (event.target as Element).closest("form") || onKeyDown(event)}>
          <ChoiceList field={field} chosen={chosen} onPick={(choice) => onSave(choice.value, "stay")} />
        </div>
      ) : (
        <form ref={form} noValidate onKeyDown={onKeyDown} onSubmit={(event) => event.preventDefault()}>
          <FieldInput
            control={{ "aria-label": field.label, "aria-invalid": !!refused }}
            field={field}
            value={value}
            onChange={(value) => {
              setEarly(undefined);
              setValue(value);
            }}
            onSettle={(stars) => onSave(stars, "stay")}
          />
          {roomy && (
            <div className="form-buttons">
              <Button onClick={onCancel}>Cancel</Button>
              <Button look="primary" shortcut="mod+enter" onClick={() => save("stay")}>
                Save
              </Button>
            </div>
          )}
        </form>
      )}
      {(early || refused) && (
        <p className="field-failure" role="alert">
          {early ?? refused?.message}
        </p>
      )}
    </Floating>
  );
}
