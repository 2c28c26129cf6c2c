// What the dialogs share: the file's name, its questions, what was left out of it and its bad cells.

import "./sheets.css";
import { FileSpreadsheet } from "lucide-react";
import { type ReactNode, useId } from "react";
import type { ChosenFile, Imported, LeftOutRows, SheetAnswers, SheetQuestion, SheetReading } from "../../api/bindings";
import { Notice } from "../../kit/Status";
import { counted, fileSize } from "../../kit/words";

const RULES = {
  day_first: "Day first",
  month_first: "Month first",
  year_first: "Year first",
  point: "A point marks decimals",
  comma: "A comma marks decimals",
};

export function FileName({ file }: { file: ChosenFile }) {
  return (
    <p className="line soft file-name">
      <FileSpreadsheet />
      <span className="clip">{file.name}</span>
      <span className="faint">{fileSize(file.bytes)}</span>
    </p>
  );
}

export const answerTo = ({ about }: SheetQuestion, answers: SheetAnswers) =>
  about === "date_order" ? answers.dateOrder : answers.decimalMark;

type QuestionsProps = { questions: SheetQuestion[]; answers: SheetAnswers; onAnswer: (answers: SheetAnswers) => void };

/** One answer settles every column of its kind, so each kind is asked once. */
export function Questions({ questions, answers, onAnswer }: QuestionsProps) {
  const asked = questions.filter(({ about }, at) => questions.findIndex((other) => other.about === about) === at);
  return asked.map((question) => {
    const { about, example, header, readings } = question;
    const [noun, key] = about === "date_order" ? ["date", "dateOrder"] : ["number", "decimalMark"];
    const option = ({ answers, text }: SheetReading) => {
      const value = answerTo(question, answers) ?? "day_first";
      return { value, meaning: text, rule: RULES[value] };
    };
    return (
      <Choose
        key={about}
        legend={`Which ${noun} is ${example}${header && ` in “${header}”`}?`}
        readings={readings.map(option)}
        value={answerTo(question, answers)}
        onChange={(value) => onAnswer({ ...answers, [key]: value })}
      />
    );
  });
}

export type Reading<T> = { value: T; meaning: string; rule: string };
type ChooseProps<T> = { legend: string; readings: Reading<T>[]; value?: T | null; onChange: (value: T) => void };

export function Choose<T extends string>({ legend, readings, value, onChange }: ChooseProps<T>) {
  const name = useId();
  return (
    <fieldset className="readings">
      <legend>{legend}</legend>
      {readings.map((reading) => (
        <label key={reading.value} className="line">
          <input type="radio" name={name} checked={reading.value === value} onChange={() => onChange(reading.value)} />
          <span>
            <strong>{reading.meaning}</strong> <span className="faint">{reading.rule}</span>
          </span>
        </label>
      ))}
    </fieldset>
  );
}

export function LeftOut({ rows }: { rows: LeftOutRows[] }) {
  return (
    rows.length > 0 && (
      <ul className="faint" aria-label="Left out">
        {rows.map(({ text }) => (
          <li key={text}>{text}</li>
        ))}
      </ul>
    )
  );
}

/** A dialog opens before the host has given it anything to focus. */
export const focusOnArrival = (control: HTMLElement | null) => control?.focus();

export function BadCells({ imported, advice }: { imported: Imported; advice: string }) {
  const { problems, problemCount, sheet, sheets } = imported;
  if (problems.length === 0) return null;
  return (
    <Notice is="fail" word={counted(problemCount, "problem")}>
      {sheets.length > 1 && `In the sheet “${sheet}”. `}
      {advice}
      <ul className="bad-cells">
        {problems.map(({ row, header, message }, at) => (
          <li key={at}>
            {row && <strong>{`Row ${row}${header ? `, ${header}` : ""}: `}</strong>}
            {message}
          </li>
        ))}
        {problemCount > problems.length && <li className="faint">And {problemCount - problems.length} more.</li>}
      </ul>
    </Notice>
  );
}

export function Tick({
  checked,
  onChange,
  children,
}: {
  checked: boolean;
  onChange: (checked: boolean) => void;
  children: ReactNode;
}) {
  return (
    <label className="sheet-tick">
      <input type="checkbox" checked={checked} onChange={(event) => onChange(event.target.checked)} />
      <span className="grow">{children}</span>
    </label>
  );
}

export function Warnings({ warnings }: { warnings: string[] }) {
  return warnings.length > 0 && <Notice is="warn">{warnings.join("\n")}</Notice>;
}
