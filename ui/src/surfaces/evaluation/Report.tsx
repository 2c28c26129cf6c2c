// An evaluation's verdict, its table, and the evidence for what fell short.

import { Fragment } from "react";
import type { EvalGrade, EvalLine, EvalReport, EvalSummary } from "../../api/bindings";
import { useAnswer } from "../../api/hooks";
import { Notice, Status, type StatusName } from "../../kit/Status";
import { Answered } from "../../kit/states";
import { humanise } from "../../kit/words";

const GRADES: Record<EvalGrade, StatusName> = { good: "ok", usable: "warn", poor: "fail", unknown: "info" };

export function Report({ evaluation, files }: { evaluation: number; files: string | null }) {
  return (
    <Answered query={useAnswer("eval_report", { evaluations: [evaluation] })}>
      {(report) => (
        <div className="stack eval-report">
          {report.summaries
            .filter((summary) => summary.measured > 0)
            .map((summary) => (
              <Summary key={summary.title} summary={summary} titled={report.summaries.length > 1} />
            ))}
          <Table report={report} />
          {report.lines.map(
            ({ label, findings }) =>
              findings.length > 0 && (
                <details key={label}>
                  <summary className="clip">
                    {label} <span className="faint">{findings[0]}</span>
                  </summary>
                  <pre>{findings.join("\n")}</pre>
                </details>
              ),
          )}
          {files && (
            <p className="faint prose">
              What was built is in <code>{files}</code>
            </p>
          )}
        </div>
      )}
    </Answered>
  );
}

function Summary({ summary, titled }: { summary: EvalSummary; titled: boolean }) {
  return (
    <>
      {titled && <h3>{summary.title}</h3>}
      <Notice is={GRADES[summary.grade]}>{summary.verdict}</Notice>
      <dl>
        {summary.facts.map(([label, words]) => (
          <Fragment key={label}>
            <dt className="soft">{label}</dt>
            <dd>{words}</dd>
          </Fragment>
        ))}
      </dl>
    </>
  );
}

function Table({ report: { columns, lines } }: { report: EvalReport }) {
  return (
    <div className="card cost-scroll">
      <table className="ruled cost-table" aria-label="Stages">
        <thead>
          <tr>
            {columns.map((column) => (
              <th key={column}>{column}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {lines.map((line) => (
            <tr key={line.label}>
              {line.cells.map((cell, at) => (
                <td key={columns[at]}>
                  {columns[at] === "Result" ? <Status is={statusOf(line)}>{humanise(cell)}</Status> : cell}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

function statusOf({ outcome, right }: EvalLine): StatusName {
  if (outcome === "live") return right ? "ok" : "warn";
  return ({ failed: "fail", running: "running", not_run: "not_run", not_reached: "off" } as const)[outcome];
}
