// One value of a row, wherever rows show: in its kind's own way, and with its tone or its bar.

import type { Column, Row } from "../api/bindings";
import { Chip, ToneGlyph } from "./collections/marks";
import { FileLink } from "./controls";
import { Picture, Stars, TagChips, WebLink } from "./form/shown";
import { MarkdownLine } from "./Markdown";

export function isTicked(row: Row, column: Column): boolean {
  return !!row.values[column.name];
}

type Props = {
  row: Row;
  column: Column;
  text: string;
  tabIndex?: number;
  /** There is room for more than a line. */
  roomy?: boolean;
};

export function Value(props: Props) {
  const { row, column, text } = props;
  const own = row.tones[column.name];
  const tone = own ?? (column.lead || column.bar ? row.tone : null);
  const filled = row.bars[column.name];
  if (!text) return tone && !own && column.lead ? <ToneGlyph tone={tone} /> : null;
  if (column.choice && (own || !tone)) return <Chip text={text} choices={column.choices} tone={own} />;
  if (!tone && filled === undefined) return <Plain {...props} />;
  return (
    <span
      className={filled === undefined ? "toned" : "toned with-bar"}
      data-status={tone ?? undefined}
      data-kind={column.kind}
    >
      {tone && (own || column.lead) && <ToneGlyph tone={tone} />}
      {filled !== undefined && <Bar filled={filled} label={column.label} />}
      <Plain {...props} />
    </span>
  );
}

function Plain({ row, column, text, tabIndex, roomy }: Props) {
  const value = row.values[column.name];
  if (column.choice) return <Chip text={text} choices={column.choices} />;
  switch (column.kind) {
    case "file":
      return <FileLink value={`${value}`} name={text} tabIndex={tabIndex} />;
    case "image":
      return <Picture value={`${value}`} size={roomy ? "card" : "small"} zoom tabIndex={tabIndex} />;
    case "link":
      return <WebLink url={text} tabIndex={tabIndex} />;
    case "rating":
      return <Stars value={Number(value)} most={column.stars} />;
    case "tags":
      return <TagChips text={text} wrap={roomy} />;
    case "markdown":
      return (
        <span className="value">
          <MarkdownLine text={text} />
        </span>
      );
    default:
      return <span className={roomy ? "value prose" : "value"}>{text}</span>;
  }
}

function Bar({ filled, label }: { filled: number; label: string }) {
  const percent = Math.round(filled * 100);
  const width = Math.min(100, Math.max(0, percent));
  return (
    <span
      className="cell-bar"
      role="progressbar"
      aria-label={label}
      aria-valuenow={width}
      aria-valuetext={`${percent}%`}
    >
      <span style={{ width: `${width}%` }} />
    </span>
  );
}
