// An action's fields, in place on a page or in a dialog. The host reads and checks what was typed.

import { type FormEvent, type KeyboardEvent, type ReactNode, use, useEffect, useRef, useState } from "react";
import { flushSync } from "react-dom";
import type { Action, Failure, FormField, FormNode, Outcome, Returned } from "../../api/bindings";
import { command } from "../../api/command";
import { Button } from "../../kit/Button";
import { Confirm, Dialog } from "../../kit/Dialog";
import { Field } from "../../kit/fields";
import { toast } from "../../kit/toast";
import { Fault } from "../faults";
import { CloseDialog, identify, usePage, usePageState } from "../page";
import { same } from "../same";
import { type TypedFields, useSubmit } from "../submit";
import { stillAttaching } from "./attaching";
import { FieldInput, isLong } from "./FieldInput";
import { Result } from "./Result";
import { asList, editsRow, offeredOf, subjectOf, typedOf, withEdit } from "./typed";

/** A result, and the typing that it answers. */
type Shown = { returned: Returned; edits: TypedFields };

export function PageForm({ id, title, action, result: format, reads }: FormNode) {
  const { target, path } = usePage();
  const closeDialog = use(CloseDialog);
  // Not by its label or its operation, which an activation may change.
  const subject = JSON.stringify(subjectOf(action, path));
  const [edits, setEdits] = usePageState<TypedFields>(`form ${id} ${subject}`, {});
  // What was read holds only for the very inputs that it was read with.
  const answered = reads ? JSON.stringify(action.input) : subject;
  const [shown, show] = usePageState<Shown | null>(`result ${id} ${answered}`, null);
  const onDone = async (result: Outcome["result"]) => {
    if (!format) return closeDialog?.();
    show({ returned: await command("returned", { ...target, operation: action.operation, result, format }), edits });
  };
  return (
    <section className="card padded stack page-form" aria-label={title ?? action.label}>
      {title && <h2>{title}</h2>}
      <ActionForm
        action={action}
        edits={edits}
        onEdit={setEdits}
        question={action.confirm}
        shows={!!format}
        keeps={reads}
        onDone={onDone}
      />
      {format && (
        <div className="form-result" role="status" aria-label="Result" data-stale={reads && shown?.edits !== edits}>
          {shown && <Result returned={shown.returned} />}
        </div>
      )}
    </section>
  );
}

export function DialogForm({ action, onClose }: { action: Action; onClose: () => void }) {
  // Kept, so that the typing is still there after the engineer has mended a fault that it met.
  const [edits, setEdits] = usePageState<TypedFields>(`dialog ${identify(action)}`, {});
  const end = () => {
    setEdits({});
    onClose();
  };
  return (
    <Dialog title={action.label} onClose={end}>
      <div className="stack">
        {action.confirm && <p className="soft prose">{action.confirm}</p>}
        <ActionForm
          action={{ ...action, shortcut: null }}
          edits={edits}
          onEdit={setEdits}
          onDone={end}
          onLeave={onClose}
        >
          <Button onClick={end}>Cancel</Button>
        </ActionForm>
      </div>
    </Dialog>
  );
}

type Props = {
  action: Action;
  /** Only what the person changed, so the other fields follow a refresh. */
  edits: TypedFields;
  onEdit: (edits: TypedFields) => void;
  question?: string | null;
  /** The caller shows the result. */
  shows?: boolean;
  /** What was typed stays after it is sent. */
  keeps?: boolean;
  onDone?: (result: Outcome["result"]) => unknown;
  onLeave?: () => void;
  children?: ReactNode;
};

export function ActionForm({ action, edits, onEdit, question, shows, keeps, onDone, onLeave, children }: Props) {
  const form = useRef<HTMLFormElement>(null);
  const { target } = usePage();
  const submit = useSubmit(target);
  const [failure, setFailure] = useState<Failure | null>(null);
  const [asking, setAsking] = useState(false);
  // An upload ends long after it began, and must not undo what was typed meanwhile.
  const latest = useRef(edits);
  latest.current = edits;
  useEffect(() => {
    if (failure) form.current?.querySelector<HTMLElement>("[id][aria-invalid=true]")?.focus();
  }, [failure]);

  const offered = offeredOf(action, edits);
  const each = action.fields.find(({ rowEach }) => rowEach);
  const files = each ? asList(edits[each.name] ?? each.initial) : [];
  /** Each file leaves the form as its row is added, so after a refusal only the rest are tried again. */
  const addEach = async (name: string) => {
    let result: Outcome["result"] = null;
    for (const [at, file] of files.entries()) {
      const isLast = at === files.length - 1;
      const typed = { ...typedOf(action, edits), [name]: file };
      // biome-ignore lint/suspicious/noThenProperty: it is where the action leads, which only the last row should
      const step = isLast ? action : { ...action, then: null };
      result = await submit.mutateAsync({ action: step, typed, offered, quiet: true });
      const left = asList(latest.current[name] ?? []).filter((other) => other !== file);
      const { [name]: _, ...others } = latest.current;
      latest.current = left.length > 0 ? { ...others, [name]: left } : others;
      onEdit(latest.current);
    }
    toast("ok", `Added ${files.length} rows`);
    return result;
  };

  const send = () => {
    setFailure(null);
    const done = async (result: Outcome["result"]) => {
      if (keeps) return onDone?.(result);
      // What was typed since sending is the start of the next one.
      const since = Object.entries(latest.current).filter(([name, value]) => !same(value, edits[name]));
      // Drawn before the focus moves, or a field that saves as it is left would put back what was sent.
      flushSync(() => onEdit(Object.fromEntries(since)));
      if (form.current?.contains(document.activeElement))
        form.current.querySelector<HTMLElement>(".field [id]")?.focus();
      await onDone?.(result);
    };
    const typed = { ...typedOf(action, edits), ...(each && { [each.name]: files[0] ?? "" }) };
    const sent = each && files.length > 1 ? addEach(each.name) : submit.mutateAsync({ action, typed, offered, shows });
    sent.then(done).catch(setFailure);
  };
  const onSubmit = (event: FormEvent<HTMLFormElement>) => {
    event.preventDefault();
    // A picker's form for a new row may be inside another. Such a form's event does not bubble, so it is captured.
    if (event.target !== event.currentTarget || submit.isPending) return;
    const early = stillAttaching(event.currentTarget);
    if (early) setFailure(early);
    else if (question) setAsking(true);
    else send();
  };
  const onKeyDown = (event: KeyboardEvent<HTMLFormElement>) => {
    if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey) || event.defaultPrevented) return;
    event.preventDefault();
    event.currentTarget.requestSubmit();
  };
  const atFault = action.fields.find(({ name }) => name === failure?.field);

  return (
    <>
      <form ref={form} className="form" noValidate onSubmitCapture={onSubmit} onKeyDown={onKeyDown}>
        {action.fields.map((field) => (
          <Field
            key={field.name}
            label={field.label}
            help={field === each && files.length > 1 ? `This adds ${files.length} rows, one for each.` : field.help}
            failure={field === atFault && failure ? relabelled(failure.message, field) : undefined}
            className={`${sizeOf(field)} ${field.required && field.kind !== "boolean" ? "required" : ""}`}
          >
            {(control) => (
              <FieldInput
                control={control}
                field={field === each ? { ...field, many: true } : field}
                value={edits[field.name] ?? field.initial}
                onChange={(value) => {
                  if (field === atFault) setFailure(null);
                  onEdit(withEdit(latest.current, field, value));
                }}
              />
            )}
          </Field>
        ))}
        {failure && !atFault && <Fault app={target.app} failure={failure} onLeave={onLeave} />}
        <div className="form-buttons">
          {children}
          <Button
            type="submit"
            look={action.danger ? "danger" : "primary"}
            shortcut={action.shortcut}
            busy={submit.isPending}
          >
            {editsRow(action) ? "Save" : action.label}
          </Button>
        </div>
      </form>
      {asking && (
        <Confirm
          title={action.label}
          verb={action.label}
          danger={action.danger}
          onConfirm={send}
          onClose={() => setAsking(false)}
        >
          {question}
        </Confirm>
      )}
    </>
  );
}

export function sizeOf(field: FormField): string {
  if (field.kind === "tags") return "roomy";
  if (isLong(field) || field.many || field.rowEach) return "full";
  if (field.kind === "rating") return "rating";
  if (field.kind === "date") return "dated";
  if (field.kind === "boolean") return "tick";
  const plainText = field.kind === "text" && field.choices.length === 0 && !field.references;
  return plainText || ["file", "image", "link", "datetime"].includes(field.kind) ? "roomy" : "short";
}

/** A refusal comes from the operation, which does not know what this form calls the field. */
function relabelled(message: string, { label, usualLabel }: Action["fields"][number]) {
  if (!usualLabel) return message;
  if (message.startsWith(`${usualLabel} `)) return label + message.slice(usualLabel.length);
  return message.replace(`this ${usualLabel.toLowerCase()}.`, () => `this ${label.toLowerCase()}.`);
}
