// From a spreadsheet to an app: what was guessed, to be corrected before anything is made.

import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import type { App, AppPlan, ChosenFile, SheetLayout, SheetQuestion, TablePlan } from "../../api/bindings";
import { catchUp } from "../../api/changes";
import { command } from "../../api/command";
import { Button } from "../../kit/Button";
import { Dialog } from "../../kit/Dialog";
import { Field, Select, TextField } from "../../kit/fields";
import { Notice } from "../../kit/Status";
import { toast } from "../../kit/toast";
import { counted } from "../../kit/words";
import { here, openApp } from "../../shell/navigation";
import { joinScope } from "../../shell/scope";
import { askEngineer, revise as reviseAsking } from "../change/asking";
import { type Idea, idea, NO_IDEA } from "../today/idea";
import { JobBar, JobFailure, useJob } from "./job";
import { Layout } from "./Layout";
import { isNumber, PlanTable, Signs } from "./PlanTable";
import { answerTo, BadCells, FileName, focusOnArrival, LeftOut, Questions, Tick, Warnings } from "./parts";

type Props = { file: ChosenFile; onClose: () => void };

export function StartDialog({ file, onClose }: Props) {
  const job = useJob();
  const [layout, setLayout] = useState<SheetLayout>({});
  const { data, error } = useQuery({
    queryKey: ["sheet_plan", file.handle, layout],
    queryFn: () => job.run((job) => command("sheet_plan", { file: file.handle, layout, job })),
    gcTime: 0,
  });
  return (
    <Dialog title="Start from a spreadsheet" onClose={onClose}>
      <div className="sheet">
        <div className="line wrap">
          <FileName file={file} />
          <span className="grow" />
          <Layout layout={layout} onChange={setLayout} />
        </div>
        {data ? (
          <Plan guessed={data} file={file} onClose={onClose} />
        ) : (
          <>
            {error && <Notice is="fail">{error.message}</Notice>}
            <footer>
              {!error && <JobBar progress={job.progress} doing="Reading" />}
              <Button onClick={onClose}>{error ? "Close" : "Stop"}</Button>
            </footer>
          </>
        )}
      </div>
    </Dialog>
  );
}

function Plan({ guessed, file, onClose }: Props & { guessed: AppPlan }) {
  const [plan, setPlan] = useState(guessed);
  const [open, setOpen] = useState(() =>
    Math.max(
      0,
      guessed.tables.findIndex(({ skip }) => !skip),
    ),
  );
  const [typed] = useState(() => (here.get().at === "today" && idea.get().text.trim() ? idea.get() : null));
  const [goesOn, setGoesOn] = useState(true);
  const job = useJob();
  const create = useMutation({
    mutationFn: () => job.run((job) => command("sheet_app", { file: file.handle, plan, job })),
    onSuccess: async ({ app, imports }) => {
      // A column whose type was corrected can raise a question of its own.
      const raised = imports.flatMap(({ questions }) => questions);
      if (!app) return setPlan({ ...plan, questions: [...plan.questions, ...raised] });
      await catchUp({ kind: "apps" });
      onClose();
      toast(
        "ok",
        `${app.name} is ready, with ${counted(
          imports.reduce((sum, { added }) => sum + added, 0),
          "row",
        )}`,
      );
      joinScope(app.id);
      openApp(app.id);
      if (typed && goesOn) await handOn(typed, app);
    },
  });
  const revise = (change: Partial<AppPlan>) => setPlan({ ...plan, ...change });
  const table = plan.tables[open];
  const reviseTable = (change: Partial<TablePlan>) =>
    table && revise({ tables: plan.tables.with(open, { ...table, ...change }) });

  const tables = plan.tables.filter(({ skip }) => !skip);
  const columns = tables.flatMap(({ columns }) => columns.filter(({ skip }) => !skip));
  const matters = ({ about, header }: SheetQuestion) =>
    columns.some(
      ({ kind, ...column }) =>
        column.header === header && (about === "date_order" ? kind.startsWith("date") : isNumber(kind)),
    );
  const questions = plan.questions.filter(matters);
  const lists = columns.filter(({ kind, choices }) => kind === "text" && choices.length > 0);
  const obstacle =
    (columns.length === 0 && "Keep at least one column.") ||
    (!plan.name.trim() && "Give the app a name.") ||
    (questions.some((question) => !answerTo(question, plan.answers)) && "Answer the question above first.");

  return (
    <>
      <fieldset className="sheet-body" disabled={create.isPending}>
        <div className="line wrap sheet-fields">
          <TextField
            label="App name"
            ref={focusOnArrival}
            maxLength={80}
            value={plan.name}
            onChange={(name) => revise({ name })}
          />
          {columns.some(({ kind }) => kind === "money") && (
            <Field label="Currency" className="narrow">
              {(control) => (
                <Select
                  {...control}
                  value={plan.currency}
                  choices={currencies(guessed.currency)}
                  onChange={(currency) => revise({ currency })}
                />
              )}
            </Field>
          )}
        </div>
        <Warnings warnings={plan.warnings} />
        <Questions questions={questions} answers={plan.answers} onAnswer={(answers) => revise({ answers })} />
        {plan.tables.length > 1 && (
          <fieldset className="line wrap sheet-tabs" aria-label="Sheets">
            {plan.tables.map(({ sheet, skip }, at) => (
              <Button key={sheet} look="quiet" aria-pressed={at === open} onClick={() => setOpen(at)}>
                {skip ? `${sheet} (left out)` : sheet}
              </Button>
            ))}
          </fieldset>
        )}
        {table && (
          <div className="stack" key={table.sheet}>
            <div className="line wrap">
              <label className="soft" htmlFor="table-name">
                Table
              </label>
              <input
                id="table-name"
                className="input table-name"
                disabled={table.skip}
                value={table.label}
                onChange={(event) => reviseTable({ label: event.target.value })}
              />
              <p className="grow soft">{counted(table.rows, "row")}</p>
              {(plan.tables.length > 1 || table.skip) && (
                <Tick checked={!table.skip} onChange={(keep) => reviseTable({ skip: !keep })}>
                  Keep this sheet
                </Tick>
              )}
            </div>
            {!table.skip && <PlanTable table={table} onChange={(columns) => reviseTable({ columns })} />}
            {!table.skip && <Signs table={table} onChange={(columns) => reviseTable({ columns })} />}
            <LeftOut rows={table.leftOut} />
          </div>
        )}
        {lists.length > 0 && (
          <Tick checked={plan.shareValues} onChange={(shareValues) => revise({ shareValues })}>
            Offer these values as choices, and let the engineer see them
            <span className="faint">
              {lists.map(({ label, choices }) => `${label}: ${choices.join(", ")}`).join(" · ")}
            </span>
          </Tick>
        )}
        {typed && (
          <Tick checked={goesOn} onChange={setGoesOn}>
            Then take my words to the engineer, to send once I have seen the model and its route
            <span className="faint">“{typed.text.trim()}”</span>
          </Tick>
        )}
      </fieldset>
      <JobFailure failure={create.error} />
      {create.data?.imports.map((imported) => (
        <BadCells
          key={imported.table}
          imported={imported}
          advice="Nothing was made. Make the column Text, or mend the file."
        />
      ))}
      <footer>
        {create.isPending ? (
          <JobBar progress={job.progress} doing="Creating" />
        ) : (
          <p className="grow faint" role="status">
            {obstacle ||
              `No model is used. If you ask for a change, it sees the column names${plan.shareValues && lists.length > 0 ? " and the lists" : ""}, and none of your rows.`}
          </p>
        )}
        <Button onClick={create.isPending ? job.stop : onClose}>{create.isPending ? "Stop" : "Cancel"}</Button>
        <Button
          look="primary"
          shortcut="mod+enter"
          disabled={!!obstacle}
          busy={create.isPending}
          onClick={() => create.mutate()}
        >
          Create app
        </Button>
      </footer>
    </>
  );
}

const currencies = (guess: string) =>
  [...new Set([guess, ...Intl.supportedValuesOf("currency")])].map((code) => ({ value: code, label: code }));

/** The words wait in the engineer's box, with the model and classification that were chosen for them. */
async function handOn({ text, model, classification }: Idea, { id }: App) {
  reviseAsking(id, { model, classification });
  askEngineer(id, { request: text.trim() });
  idea.set(NO_IDEA);
  if (classification === "private_sensitive") await command("app_classify", { app: id, classification });
}
