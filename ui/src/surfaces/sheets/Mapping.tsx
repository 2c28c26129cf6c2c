// Which of the file's columns fills each of the table's.

import type { ColumnFeed, ImportColumn, SheetHeader } from "../../api/bindings";
import { Select } from "../../kit/fields";

type Props = { columns: ImportColumn[]; headers: SheetHeader[]; onChange: (column: string, feed: ColumnFeed) => void };

export function Mapping({ columns, headers, onChange }: Props) {
  // Only a file that was exported from such a table has ids.
  const hasIds = headers.some(({ header }) => header.toLowerCase() === "id");
  const shown = columns.filter(
    ({ column, required, feed }) => column !== "id" || hasIds || required || feed.from !== "nothing",
  );
  return (
    <ul className="mapping">
      {shown.map((column) => (
        <li key={column.column}>
          <span className="clip">
            {column.label} {column.required && <span className="faint">required</span>}
          </span>
          <Feed column={column} headers={headers} onChange={(feed) => onChange(column.column, feed)} />
        </li>
      ))}
    </ul>
  );
}

/** Those of the file's columns that it reads. */
export function headersOf(feed: ColumnFeed) {
  if (feed.from === "in_out") return [feed.moneyIn, feed.moneyOut];
  if (feed.from === "signed") return [feed.amount, feed.direction];
  return feed.from === "header" ? [feed.header] : [];
}

type FeedProps = { column: ImportColumn; headers: SheetHeader[]; onChange: (feed: ColumnFeed) => void };

function Feed({ column: { label, kind, feed }, headers, onChange }: FeedProps) {
  const names = headers.map(({ header }) => ({ value: header, label: header }));
  const [moneyOut = "", moneyIn = moneyOut] = headers.slice(-2).map(({ header }) => header);
  const feeds: [string, ColumnFeed][] = [
    ["Not from the file", { from: "nothing" }],
    ...headers.map(({ header }): [string, ColumnFeed] => [header, { from: "header", header }]),
    ["The same for every row…", { from: "fixed", text: "" }],
  ];
  if (kind === "money" || feed.from === "in_out")
    feeds.push(["Money in, less money out…", { from: "in_out", moneyIn, moneyOut }]);
  if (kind === "money" || feed.from === "signed") {
    const amount = feed.from === "header" ? feed.header : moneyOut;
    feeds.push(["Signed by Debit or Credit…", { from: "signed", amount, direction: moneyIn }]);
  }
  const nameOf = (feed: ColumnFeed) => (feed.from === "header" ? `header ${feed.header}` : feed.from);
  return (
    <>
      <Select
        aria-label={`${label} comes from`}
        value={nameOf(feed)}
        choices={feeds.map(([label, feed]) => ({ value: nameOf(feed), label }))}
        onChange={(name) => onChange(feeds.find(([, feed]) => nameOf(feed) === name)?.[1] ?? feed)}
      />
      {feed.from === "fixed" ? (
        <input
          className="input"
          aria-label={`${label} for every row`}
          value={feed.text}
          onChange={(event) => onChange({ ...feed, text: event.target.value })}
        />
      ) : feed.from === "in_out" ? (
        <span className="line">
          <Select
            aria-label="Money in"
            value={feed.moneyIn}
            choices={names}
            onChange={(moneyIn) => onChange({ ...feed, moneyIn })}
          />
          less
          <Select
            aria-label="Money out"
            value={feed.moneyOut}
            choices={names}
            onChange={(moneyOut) => onChange({ ...feed, moneyOut })}
          />
        </span>
      ) : feed.from === "signed" ? (
        <span className="line">
          <Select
            aria-label="Unsigned amount"
            value={feed.amount}
            choices={names}
            onChange={(amount) => onChange({ ...feed, amount })}
          />
          by
          <Select
            aria-label="Debit or credit"
            value={feed.direction}
            choices={names}
            onChange={(direction) => onChange({ ...feed, direction })}
          />
        </span>
      ) : (
        <span className="clip faint">
          {feed.from === "header" &&
            headers
              .find(({ header }) => header === feed.header)
              ?.examples.filter(Boolean)
              .join(" · ")}
        </span>
      )}
    </>
  );
}
