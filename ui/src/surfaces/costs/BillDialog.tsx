// Entering a bill, or importing one. An import asks only what its file leaves open.

import { type FormEvent, useState } from "react";
import type { BillPeriod, BillReading, BillSaved, ChosenFile, Failure } from "../../api/bindings";
import { useCommand } from "../../api/hooks";
import { Dialog, DialogFoot } from "../../kit/Dialog";
import { Field, Select, SelectField } from "../../kit/fields";
import { dateFormat } from "../../kit/locale";
import { Notice } from "../../kit/Status";
import { dollars, exact } from "./money";

const QUESTIONS: Record<keyof BillReading, [string, Record<string, string>?]> = {
  amountColumn: ["Column of amounts"],
  dayColumn: ["Column of days"],
  order: ["Dates", { day_first: "Day first", month_first: "Month first", year_first: "Year first" }],
  mark: ["Decimal mark", { point: "Point, as in 1.50", comma: "Comma, as in 1,50" }],
};
const BY_ROW = "rows";
const OTHER_DAYS = "days";

const choicesOf = (labels: Record<string, string>) =>
  Object.entries(labels).map(([value, label]) => ({ value, label }));

/** This month and the eleven before it. */
function months(): Record<string, string> {
  const now = new Date();
  const each = Array.from({ length: 12 }, (_, back) => new Date(Date.UTC(now.getFullYear(), now.getMonth() - back)));
  const words = dateFormat({ month: "long", year: "numeric", timeZone: "UTC" });
  return Object.fromEntries(each.map((month) => [month.toISOString().slice(0, 7), words(month.getTime())]));
}

export function BillDialog({ routes, file, onClose }: { routes: string[]; file?: ChosenFile; onClose: () => void }) {
  const [recent] = useState(months);
  const [route, setRoute] = useState(routes.find((name) => file?.name.toLowerCase().includes(name)) ?? routes[0] ?? "");
  const [when, setWhen] = useState(file ? BY_ROW : (Object.keys(recent)[1] ?? ""));
  const [typed, setTyped] = useState({ amount: "", from: "", to: "" });
  const [answers, setAnswers] = useState<Record<string, string>>({});
  const [failure, setFailure] = useState<Failure | null>(null);
  const says = ({ bills, notes }: BillSaved) =>
    [`Saved. ${dollars(bills.reduce((sum, bill) => sum + bill.unexplained, 0))} is unexplained.`, ...notes].join(" ");
  const enter = useCommand("bill_enter", { says, done: onClose, showsFailure: true });
  const read = useCommand("bill_import", { says, done: onClose, showsFailure: true });
  const onError = (failure: Failure) => {
    setFailure(failure);
    const { field } = failure;
    if (field && field in QUESTIONS) setAnswers((answers) => ({ [field]: "", ...answers }));
  };
  const submit = (event: FormEvent) => {
    event.preventDefault();
    const { amount, from, to } = typed;
    const period: BillPeriod = when === BY_ROW ? {} : when === OTHER_DAYS ? { from, to } : { month: when };
    const reading = Object.fromEntries(Object.entries(answers).filter(([, answer]) => answer));
    if (file) read.mutate({ route, period, file: file.handle, reading }, { onError });
    else enter.mutate({ route, period, amount }, { onError });
  };
  const failed = (field: string) => (failure?.field === field ? failure.message : undefined);
  const text = (field: keyof typeof typed, label: string, placeholder: string) => (
    <Field label={label} failure={failed(field)} className="grow">
      {(control) => (
        <input
          {...control}
          className="input"
          required
          placeholder={placeholder}
          value={typed[field]}
          onChange={(event) => setTyped({ ...typed, [field]: event.target.value })}
        />
      )}
    </Field>
  );
  const periods = { ...(file && { [BY_ROW]: "The days in the file" }), ...recent, [OTHER_DAYS]: "Other days…" };
  const isBeside = [...Object.keys(typed), ...Object.keys(answers)].includes(failure?.field ?? "");
  return (
    <Dialog title={file ? `Import ${file.name}` : "Enter a bill"} onClose={onClose}>
      <form className="stack" onSubmit={submit}>
        <SelectField
          label="Route"
          value={route}
          choices={routes.map((value) => ({ value, label: value }))}
          onChange={setRoute}
        />
        <SelectField
          label="For"
          help="It takes the place of any bill for the same days."
          value={when}
          choices={choicesOf(periods)}
          onChange={setWhen}
        />
        {when === OTHER_DAYS && (
          <div className="cost-fields">
            {text("from", "First day", "YYYY-MM-DD")}
            {text("to", "Last day", "YYYY-MM-DD")}
          </div>
        )}
        {!file && text("amount", "Amount in US dollars", exact(0))}
        {Object.entries(answers).map(([field, value]) => {
          const [label, labels] = QUESTIONS[field as keyof BillReading];
          const answer = (value: string) => setAnswers({ ...answers, [field]: value });
          return (
            <Field key={field} label={label} failure={failed(field)}>
              {(control) =>
                labels ? (
                  <Select
                    {...control}
                    value={value}
                    choices={choicesOf({ "": "Choose…", ...labels })}
                    onChange={answer}
                  />
                ) : (
                  <input
                    {...control}
                    className="input"
                    value={value}
                    onChange={(event) => answer(event.target.value)}
                  />
                )
              }
            </Field>
          );
        })}
        {failure && !isBeside && <Notice is="fail">{failure.message}</Notice>}
        <DialogFoot onCancel={onClose} busy={enter.isPending || read.isPending}>
          {file ? "Import" : "Save"}
        </DialogFoot>
      </form>
    </Dialog>
  );
}
