// A row in brief: its name, its details, its menu, and the whole record once it is opened.

import * as Menu from "@radix-ui/react-dropdown-menu";
import { Check, Ellipsis, X } from "lucide-react";
import { type ComponentProps, type PointerEvent, type ReactNode, useState } from "react";
import type { Action, Column, Row, RowEntry } from "../../api/bindings";
import { IconButton } from "../../kit/Button";
import { Dialog } from "../../kit/Dialog";
import { DropMenu } from "../../kit/menus";
import { go, pageOf } from "../../shell/navigation";
import { PageLink } from "../controls";
import { Facts, RecordActions } from "../Detail";
import { Picture } from "../form/shown";
import { identify, usePage } from "../page";
import { isTicked, Value } from "../Value";
import { Chip, ToneGlyph } from "./marks";
import type { RowCollection } from "./useCollection";

type Of = { node: RowCollection; row: Row };

export function titleOf({ columns }: RowCollection, row: Row): string {
  return row.cells[columns.findIndex(({ lead }) => lead)] || "Untitled";
}

export function Name({ node, row }: Of) {
  const tone = row.tones[node.columns.find(({ lead }) => lead)?.name ?? ""] ?? row.tone;
  return (
    <span className="entry-name" data-status={tone ?? undefined}>
      {tone && <ToneGlyph tone={tone} />}
      <span>{titleOf(node, row)}</span>
    </span>
  );
}

export function Cover({ node: { image }, row, size = "card" }: Of & { size?: "small" | "card" }) {
  return image && <Picture value={`${row.values[image] ?? ""}`} size={size} />;
}

/** A bare number says nothing, and neither do two dates or two amounts side by side. */
function needsLabel(column: Column, all: Column[]): boolean {
  if (["integer", "real", "percent"].includes(column.kind) || column.bar) return true;
  const alike = all.filter(({ kind }) => kind === column.kind);
  return ["money", "date", "datetime", "time", "rating"].includes(column.kind) && alike.length > 1;
}

export function Details({ node, row, most }: Of & { most?: number }) {
  const all = node.details.flatMap((at) => node.columns[at] ?? []);
  const facts = all
    .map((column) => ({ column, text: row.cells[node.columns.indexOf(column)] ?? "" }))
    .filter(({ column, text }) => (column.kind === "boolean" ? isTicked(row, column) : text))
    .slice(0, most);
  if (facts.length === 0) return null;
  return (
    <span className="entry-details">
      {facts.map(({ column, text }) =>
        column.kind === "boolean" ? (
          <Chip key={column.name} text={column.label} tone={row.tones[column.name]} />
        ) : (
          <span key={column.name} className={column.bar ? "entry-fact whole" : "entry-fact"} title={column.label}>
            <span className={needsLabel(column, all) ? "faint" : "unseen"}>{column.label} </span>
            <Value row={row} column={column} text={text} tabIndex={most ? -1 : undefined} />
          </span>
        ),
      )}
    </span>
  );
}

/** Its name is the button, and a style stretches that over the whole entry. */
export function Opener({ node, row, children, ...rest }: Of & ComponentProps<"button">) {
  return (
    <button type="button" className="entry-opener" {...rest}>
      {children}
      <Name node={node} row={row} />
    </button>
  );
}

export type MoveTo = { key: string; label: string; here: boolean; move: () => void };

type MenuProps = Of & {
  moves?: MoveTo[];
  /** The entry's key, by which the focus follows it to its new place. */
  entry?: string;
  /** How many of the actions are buttons already. */
  except?: number;
};

export function EntryMenu({ node, row, entry, moves = [], except = 0 }: MenuProps) {
  const { perform } = usePage();
  const actions = [...row.actions.slice(except), row.edit].filter((action) => action !== null);
  if (actions.length + moves.length === 0 && !row.delete) return null;
  const item = (action: Action) => (
    <Menu.Item key={identify(action)} className={action.danger ? "danger" : undefined} onSelect={() => perform(action)}>
      <span className="clip">{action.label}</span>
    </Menu.Item>
  );
  // A press here must not start to drag the entry.
  const keep = (event: PointerEvent) => event.stopPropagation();
  return (
    <DropMenu
      trigger={
        <IconButton label={`Actions for ${titleOf(node, row)}`} icon={Ellipsis} data-entry-menu onPointerDown={keep} />
      }
      data-entry={entry}
      onPointerDown={keep}
    >
      {actions.map(item)}
      {moves.length > 0 && (
        <Menu.Group aria-label="Move to">
          <Menu.Label className="list-note">Move to</Menu.Label>
          {moves.map(({ key, label, here, move }) => (
            <Menu.Item key={key} disabled={here} onSelect={move}>
              <span className="grow clip">{label}</span>
              {here && <Check />}
            </Menu.Item>
          ))}
        </Menu.Group>
      )}
      {row.delete && <Menu.Group>{item(row.delete)}</Menu.Group>}
    </DropMenu>
  );
}

export function Record({ node, row, children }: Of & { children?: ReactNode }) {
  return (
    <article className="entry-record" aria-label={titleOf(node, row)}>
      <header className="line">
        <h3 className="grow" aria-level={node.title ? 3 : 2}>
          <Name node={node} row={row} />
        </h3>
        {row.link && <PageLink to={row.link}>Open</PageLink>}
        {children}
      </header>
      <Facts row={row} columns={node.columns} headed />
      <RecordActions row={row} />
    </article>
  );
}

/** An entry opens at its link, or else in a dialog that follows the row and closes when that is gone. */
export function useOpening(node: RowCollection, entries: RowEntry[]) {
  const { target } = usePage();
  const [key, setKey] = useState<string | null>(null);
  const row = entries.find((entry) => entry.key === key)?.row;
  if (key !== null && !row) setKey(null);
  const close = () => setKey(null);
  return {
    open: ({ key, row }: RowEntry) => (row.link ? go(pageOf(target, row.link)) : setKey(key)),
    opened: row && (
      <Dialog title={titleOf(node, row)} onClose={close} bare>
        <Record node={node} row={row}>
          <IconButton label="Close" icon={X} onClick={close} />
        </Record>
      </Dialog>
    ),
  };
}
