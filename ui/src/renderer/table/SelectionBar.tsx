// What can be done with the ticked rows, and the one question or form for the lot.

import * as Menu from "@radix-ui/react-dropdown-menu";
import { useMutation } from "@tanstack/react-query";
import { ChevronDown, Pencil, Trash2, X } from "lucide-react";
import { type FormEvent, useRef, useState } from "react";
import { flushSync } from "react-dom";
import type { Action, FormField, Row } from "../../api/bindings";
import { Button, IconButton } from "../../kit/Button";
import { Dialog } from "../../kit/Dialog";
import { Field } from "../../kit/fields";
import { figure } from "../../kit/locale";
import { DropMenu, Item } from "../../kit/menus";
import { counted } from "../../kit/words";
import { Fault, toastFailure } from "../faults";
import { stillAttaching } from "../form/attaching";
import { FieldInput } from "../form/FieldInput";
import { typedOf } from "../form/typed";
import { usePage } from "../page";
import { same } from "../same";
import { type TypedFields, withOffered } from "../submit";
import { useTable } from "./context";
import { useEdits } from "./useEdits";
import { changedMeanwhile, type Picked } from "./usePicked";

/** `of` gives a row's own action, where it has one. `done` begins the news of it. */
type Deed = { label: string; done: string; of: (row: Row) => Action | null | undefined; sets?: boolean };
type Part = { name: string; action: Action };
type Job = { deed: Deed; parts: Part[]; passed: number };

const DELETE: Deed = { label: "Delete", done: "Deleted", of: (row) => row.delete };

const named = (label: string): Deed => ({
  label,
  done: `${label}:`,
  of: (row) => row.actions.find((action) => action.label === label),
});

const setting = ({ name, label }: FormField): Deed => ({
  label: `Set ${label}`,
  done: `Set ${label} in`,
  sets: true,
  of({ edit }) {
    const field = edit?.fields.find((field) => field.name === name);
    return edit && field && { ...edit, fields: [field] };
  },
});

export function SelectionBar({ picked, total }: { picked: Picked; total: number }) {
  const { target } = usePage();
  const { table } = useTable();
  const { submitMany } = useEdits();
  const [job, setJob] = useState<Job | null>(null);
  const ref = useRef<HTMLDivElement>(null);
  const { sample, count } = picked;

  const jobOf = async (deed: Deed): Promise<Job> => {
    const rows = await picked.rows();
    const words = table.columns.findIndex(({ kind, choice }) => kind === "text" && !choice);
    const parts = rows.flatMap((row) => {
      const action = deed.of(row);
      return action ? [{ action, name: (row.cells[words] || row.cells[0] || "A row").slice(0, 60) }] : [];
    });
    if (parts.length === 0) throw { code: "refused", message: `${deed.label} is not offered for any of these rows.` };
    return { deed, parts, passed: rows.length - parts.length };
  };
  const run = async ({ deed, parts }: Job, edits: TypedFields, offered?: TypedFields) => {
    const submissions = parts.map(({ name, action }) => {
      const { operation, then } = action;
      const typed = typedOf(action, edits);
      return { name, submission: { operation, input: withOffered(action, typed, offered), typed, then } };
    });
    const grid = ref.current?.closest(".table")?.querySelector<HTMLElement>(".grid");
    await submitMany(deed.done, submissions);
    flushSync(() => picked.setAll(false));
    grid?.focus({ preventScroll: true });
  };
  /** The rows may have changed while the dialog was open. */
  const runAsked = async (asked: Job, edits: TypedFields, offered: TypedFields) => {
    const job = await jobOf(asked.deed);
    if (job.parts.length === asked.parts.length) return run(job, edits, offered);
    setJob(job);
    throw changedMeanwhile();
  };
  const begin = useMutation({
    async mutationFn(deed: Deed) {
      const job = await jobOf(deed);
      const asks = job.passed > 0 || job.parts.some(({ action }) => action.confirm || action.fields.length > 0);
      if (asks) setJob(job);
      else await run(job, {});
    },
    onError: (failure) => toastFailure(target.app, failure),
  });
  const button = (deed: Deed) => ({
    busy: begin.isPending && begin.variables.label === deed.label,
    onClick: () => begin.isPending || begin.mutate(deed),
  });

  const labels = [...new Set(sample.flatMap((row) => row.actions.map(({ label }) => label)))];
  // Short of room, the rows' own actions go into one menu, and the more there are the sooner.
  const folds = labels.length > 2 ? "early" : labels.length > 1 ? "late" : undefined;
  const fields = sample.find((row) => row.edit)?.edit?.fields ?? [];
  return (
    <div ref={ref} className="grow line selection-bar" role="toolbar" aria-label="Selected rows">
      <IconButton label="Select none" icon={X} onClick={() => picked.setAll(false)} />
      <strong className="digits" role="status">
        {figure(count)} selected
      </strong>
      {!picked.isAll && (
        <Button look="quiet" onClick={() => picked.setAll(true)}>
          Select all {figure(total)}
        </Button>
      )}
      <span className="grow" />
      {labels.map((label) => (
        <Button key={label} data-folds={folds} {...button(named(label))}>
          {label}
        </Button>
      ))}
      {folds && (
        <DropMenu
          trigger={
            <Button
              data-folded={folds}
              icon={ChevronDown}
              busy={begin.isPending && labels.includes(begin.variables.label)}
            >
              Actions
            </Button>
          }
        >
          {labels.map((label) => (
            <Item key={label} onSelect={button(named(label)).onClick}>
              {label}
            </Item>
          ))}
        </DropMenu>
      )}
      {fields.length > 0 && (
        <DropMenu trigger={<Button icon={Pencil}>Set…</Button>}>
          {fields.map((field) => (
            <Menu.Item key={field.name} onSelect={() => begin.mutate(setting(field))}>
              <span className="clip">{field.label}</span>
            </Menu.Item>
          ))}
        </DropMenu>
      )}
      {sample.some((row) => row.delete) && (
        <Button look="danger" icon={Trash2} data-deletes {...button(DELETE)}>
          Delete {counted(count, "row")}
        </Button>
      )}
      {job && (
        <ManyForm job={job} onRun={(edits, offered) => runAsked(job, edits, offered)} onClose={() => setJob(null)} />
      )}
    </div>
  );
}

type FormProps = { job: Job; onRun: (edits: TypedFields, offered: TypedFields) => Promise<void>; onClose: () => void };

function ManyForm({ job: { deed, parts, passed }, onRun, onClose }: FormProps) {
  const { target } = usePage();
  const { action } = parts[0] as Part;
  const differs = (field: FormField) =>
    parts.some((part) => !same(part.action.fields.find(({ name }) => name === field.name)?.initial, field.initial));
  const blank = (field: FormField) => (field.many ? [] : "");
  const [fields] = useState(() => action.fields.map((field) => ({ field, mixed: differs(field) })));
  const [edits, setEdits] = useState<TypedFields>(() =>
    Object.fromEntries(
      deed.sets ? fields.map(({ field, mixed }) => [field.name, mixed ? blank(field) : field.initial]) : [],
    ),
  );
  const offered = Object.fromEntries(fields.map(({ field }) => [field.name, field.initial]));
  const { mutate, isPending, error, reset } = useMutation({
    async mutationFn(form: HTMLFormElement) {
      const early = stillAttaching(form);
      if (early) throw early;
      await onRun(edits, offered);
    },
  });
  const onSubmit = (event: FormEvent<HTMLFormElement>) => {
    event.preventDefault();
    if (!isPending) mutate(event.currentTarget);
  };

  const rows = counted(parts.length, "row");
  // A row's own Delete names it, and goes on to say what else goes with it.
  const alsoGoes =
    action.confirm
      ?.split("”?")
      .slice(1)
      .pop()
      ?.replace(/^ Its /, " Their ") ?? "";
  const question = deed === DELETE && parts.length > 1 ? `Delete ${rows}?${alsoGoes}` : action.confirm;
  const atFault = action.fields.find(({ name }) => name === error?.field);
  return (
    <Dialog title={`${deed.label}: ${rows}`} onClose={onClose}>
      <form className="form" noValidate onSubmit={onSubmit}>
        {(question || passed > 0) && (
          <p className="soft prose many-question">
            {question} {passed > 0 && `It is not offered for ${counted(passed, "other selected row")}.`}
          </p>
        )}
        {fields.map(({ field, mixed }) => (
          <Field
            key={field.name}
            className="full"
            label={field.label}
            help={mixed && !deed.sets && !(field.name in edits) ? "Left alone, each row uses its own." : field.help}
            failure={field === atFault ? error?.message : undefined}
          >
            {(control) => (
              <FieldInput
                control={control}
                field={field}
                value={edits[field.name] ?? (mixed ? blank(field) : field.initial)}
                onChange={(value) => {
                  if (error) reset();
                  setEdits((edits) => ({ ...edits, [field.name]: value }));
                }}
              />
            )}
          </Field>
        ))}
        {error && !atFault && <Fault app={target.app} failure={error} onLeave={onClose} />}
        <div className="form-buttons">
          <Button onClick={onClose}>Cancel</Button>
          <Button type="submit" look={action.danger ? "danger" : "primary"} shortcut="mod+enter" busy={isPending}>
            {deed.label}
          </Button>
        </div>
      </form>
    </Dialog>
  );
}
