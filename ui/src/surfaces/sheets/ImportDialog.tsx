// Rows from a file into a table. Each choice is tried at once, so the counts are those that importing would give.

import { keepPreviousData, useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import type { ChosenFile, Imported, ImportOptions, SheetQuestion, StoredTable } from "../../api/bindings";
import { command } from "../../api/command";
import { Button } from "../../kit/Button";
import { Dialog } from "../../kit/Dialog";
import { Select, SelectField } from "../../kit/fields";
import { figure } from "../../kit/locale";
import { Notice } from "../../kit/Status";
import { toast } from "../../kit/toast";
import { counted, humanise } from "../../kit/words";
import { offerTo } from "../../renderer/undo";
import { FirstRows } from "./FirstRows";
import { JobBar, JobFailure, useJob } from "./job";
import { Layout } from "./Layout";
import { headersOf, Mapping } from "./Mapping";
import { sheetWork } from "./open";
import { answerTo, BadCells, FileName, focusOnArrival, LeftOut, Questions, Tick, Warnings } from "./parts";
import { useTables } from "./useTables";

type Props = { app: string; file: ChosenFile; onClose: () => void };

/** They stand for a question whose answer was remembered, so that it can be changed. */
const REMEMBERED: SheetQuestion[] = [
  {
    about: "date_order",
    header: "",
    example: "03/04/2026",
    readings: [
      { answers: { dateOrder: "day_first" }, text: "3 April 2026" },
      { answers: { dateOrder: "month_first" }, text: "4 March 2026" },
    ],
  },
  {
    about: "decimal_mark",
    header: "",
    example: "1,250",
    readings: [
      { answers: { decimalMark: "point" }, text: "1250" },
      { answers: { decimalMark: "comma" }, text: "1¼" },
    ],
  },
];

export function ImportDialog({ table: asked, ...props }: Props & { table?: string }) {
  const { app, file, onClose } = props;
  const { table, choices, choose, error } = useTables(
    app,
    asked,
    file.name,
    (table) => table.importable || table.name === asked,
  );
  return (
    <Dialog title="Import rows" onClose={onClose}>
      <div className="sheet">
        <div className="line wrap">
          <FileName file={file} />
          {table && choices && (
            <>
              <span className="soft">into</span>
              <Select ref={focusOnArrival} aria-label="Table" value={table.name} choices={choices} onChange={choose} />
            </>
          )}
          <span className="grow" />
          <Button look="quiet" onClick={() => sheetWork.set({ to: "start", file })}>
            Start a new app instead
          </Button>
        </div>
        {table ? (
          <Into key={table.name} {...props} table={table} />
        ) : (
          <>
            {(error || choices) && (
              <Notice is="fail">{error?.message ?? "This app has no table that takes new rows."}</Notice>
            )}
            <footer>
              <Button onClick={onClose}>Close</Button>
            </footer>
          </>
        )}
      </div>
    </Dialog>
  );
}

function Into({ app, file, table, onClose }: Props & { table: StoredTable }) {
  const [options, setOptions] = useState<ImportOptions>({});
  const [raised, setRaised] = useState<SheetQuestion[]>([]);
  const job = useJob();
  const run = async (preview: boolean) => {
    const imported = await job.run((job) =>
      command("import", { app, table: table.name, file: file.handle, options, preview, job }),
    );
    setRaised((before) => [...before, ...imported.questions]);
    return imported;
  };
  const preview = useQuery({
    queryKey: ["import", file.handle, table.name, options],
    // The pause lets typing settle before a large file is read again.
    queryFn: async ({ signal }) => {
      await new Promise((done) => setTimeout(done, options.mapping ? 200 : 0));
      if (signal.aborted) throw signal.reason;
      return run(true);
    },
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  const save = useMutation({
    mutationFn: () => run(false),
    onSuccess: ({ saved, added, alreadyThere, undoable }) => {
      if (!saved) return;
      onClose();
      const rest = alreadyThere > 0 ? `; ${figure(alreadyThere)} already there` : "";
      toast(
        "ok",
        `Added ${counted(added, "row")} to ${table.label}${rest}`,
        undoable ? offerTo("undo", { app, stage: "live" }) : undefined,
      );
    },
  });
  const revise = (change: ImportOptions) => {
    save.reset();
    setOptions({ ...options, ...change });
  };
  // The last answer stays beneath a failure, so that the choice which caused it can be taken back.
  const [last, setLast] = useState<Imported>();
  const seen = save.data ?? preview.data ?? last;
  if (seen !== last) setLast(seen);
  const failure = save.error ?? preview.error;
  const answers = options.answers ?? seen?.answers ?? {};
  const isSound = seen && !preview.error && seen.questions.length === 0 && seen.problemCount === 0;
  const layout = <Layout layout={options.layout ?? {}} onChange={(layout) => revise({ layout, mapping: null })} />;
  const working = preview.isFetching || save.isPending;

  return (
    <>
      {seen && (
        <fieldset className="sheet-body" disabled={save.isPending}>
          {seen.sheets.length > 1 && (
            <div className="line sheet-fields">
              <SelectField
                label="Sheet"
                value={options.sheet ?? seen.sheet}
                choices={seen.sheets.map((sheet) => ({ value: sheet, label: sheet }))}
                onChange={(sheet) => revise({ sheet, mapping: null })}
              />
            </div>
          )}
          <Warnings warnings={seen.warnings} />
          <Questions
            questions={[...raised, ...REMEMBERED.filter((question) => answerTo(question, answers))]}
            answers={answers}
            onAnswer={(answers) => revise({ answers })}
          />
          <section className="stack" aria-label="Columns">
            <div className="line wrap">
              <h3 className="grow">
                Columns {seen.remembered && <span className="faint">as you chose for the last file like this</span>}
              </h3>
              {layout}
            </div>
            <Mapping
              headers={seen.headers}
              columns={seen.columns.map((column) => ({
                ...column,
                ...options.mapping?.findLast((own) => own.column === column.column),
              }))}
              onChange={(column, feed) =>
                revise({
                  mapping: [...(options.mapping ?? []).filter((own) => own.column !== column), { column, feed }],
                })
              }
            />
            <div>
              <Unused imported={seen} />
              <LeftOut rows={seen.leftOut} />
            </div>
          </section>
          {(seen.missing.length > 0 || options.createMissing) && (
            <Tick checked={!!options.createMissing} onChange={(createMissing) => revise({ createMissing })}>
              Also add what these rows name that is not there yet
              <span className="faint">
                {seen.missing
                  .map(
                    ({ table, count, names }) =>
                      `${humanise(table)}: ${names.join(", ")}${count > names.length ? ` and ${count - names.length} more` : ""}`,
                  )
                  .join(" · ")}
              </span>
            </Tick>
          )}
          {(seen.deletedSince > 0 || options.includeDeleted) && (
            <Tick checked={!!options.includeDeleted} onChange={(includeDeleted) => revise({ includeDeleted })}>
              Bring back rows that were imported before and deleted since
            </Tick>
          )}
          {isSound && seen.rows.length > 0 && <FirstRows imported={seen} />}
        </fieldset>
      )}
      {!seen && failure && layout}
      <JobFailure failure={failure} />
      {seen && (
        <BadCells imported={seen} advice="Nothing is imported until the columns above, or the file, are mended." />
      )}
      <footer>
        {working ? (
          <JobBar progress={job.progress} doing={save.isPending ? "Importing" : "Reading"} />
        ) : (
          <p className="grow soft digits" role="status">
            {isSound ? counts(seen) : !!seen?.questions.length && "Answer the question above first."}
          </p>
        )}
        {seen && seen.problemCount > 0 && !working && (
          <Button
            onClick={() => {
              save.reset();
              void preview.refetch();
            }}
          >
            Read again
          </Button>
        )}
        <Button onClick={save.isPending ? job.stop : onClose}>{save.isPending ? "Stop" : "Cancel"}</Button>
        <Button
          look="primary"
          shortcut="mod+enter"
          disabled={!isSound || preview.isFetching || seen.added === 0}
          busy={save.isPending}
          onClick={() => save.mutate()}
        >
          {isSound && seen.added > 0 ? `Import ${counted(seen.added, "row")}` : "Import"}
        </Button>
      </footer>
    </>
  );
}

function counts({ added, alreadyThere, deletedSince }: Imported) {
  const others = Object.entries({ "already there": alreadyThere, "deleted since the last import": deletedSince });
  const said = others.filter(([, count]) => count > 0).map(([what, count]) => `${figure(count)} ${what}`);
  return [added > 0 ? counted(added, "new row") : "No new rows", ...said].join(" · ");
}

function Unused({ imported }: { imported: Imported }) {
  const used = imported.columns.flatMap(({ feed }) => headersOf(feed));
  const unused = imported.headers.map(({ header }) => header).filter((header) => !used.includes(header));
  return unused.length > 0 && <p className="faint">Not imported: {unused.join(", ")}.</p>;
}
