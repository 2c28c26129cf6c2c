// An app's tables with their fields and choices, each edited by hand into the draft.

import "./fields.css";
import { Pencil, Plus, Trash2, X } from "lucide-react";
import { useEffect, useRef, useState } from "react";
import type { StoredField, TableFields } from "../../../api/bindings";
import { useAnswer } from "../../../api/hooks";
import { Button, IconButton } from "../../../kit/Button";
import { Section } from "../../../kit/layout";
import { Notice } from "../../../kit/Status";
import { Answered } from "../../../kit/states";
import { ReviewLink } from "../../change/DraftNotice";
import { useDraft } from "../../change/useDraft";
import { AboutApp } from "../AboutApp";
import { AddField } from "./AddField";
import { EditDialog, type Wish } from "./EditDialog";
import { sought } from "./open";
import { typeOf } from "./types";

export function Fields({ app }: { app: string }) {
  const fields = useAnswer("app_fields", { app });
  const busy = useDraft(app).change?.working ?? false;
  return (
    <AboutApp id={app} title="Fields">
      {() => (
        <Answered query={fields}>
          {({ tables, waiting }) => (
            <>
              {busy ? (
                <Notice is="running" word="Working">
                  The engineer is at work on this app’s draft. Fields can be edited once it has finished or is stopped.
                </Notice>
              ) : waiting.length > 0 ? (
                <div className="waiting-edits">
                  <Notice is="needs_you" word="Draft" actions={<ReviewLink app={app} path="/" />}>
                    Nothing is live until you activate it.
                    <ul className="bullets soft">
                      {waiting.map((summary, index) => (
                        <li key={index}>{summary}</li>
                      ))}
                    </ul>
                  </Notice>
                </div>
              ) : (
                <p className="soft">
                  Each edit goes into a draft, which you try on a copy of your data and then activate.
                </p>
              )}
              {tables.length === 0 && <p className="soft">This app has no tables.</p>}
              {tables.map((table) => (
                <Table key={table.name} app={app} table={table} tables={tables} busy={busy} />
              ))}
            </>
          )}
        </Answered>
      )}
    </AboutApp>
  );
}

type TableProps = { app: string; table: TableFields; tables: TableFields[]; busy: boolean };

function Table({ app, table, tables, busy }: TableProps) {
  const [wish, setWish] = useState<Wish | "add" | null>(null);
  const list = useRef<HTMLUListElement>(null);
  useEffect(() => {
    const wanted = sought.get();
    if (wanted?.table !== table.name) return;
    sought.set(null);
    const at = table.fields.findIndex(({ name }) => name === wanted.field);
    // After the frame has moved the focus to the new screen.
    requestAnimationFrame(() => list.current?.children[Math.max(at, 0)]?.querySelector("button")?.focus());
  }, [table]);
  const common = { app, table, onClose: () => setWish(null) };
  const add = (
    <Button
      icon={Plus}
      aria-label={`Add a field to ${table.label}`}
      data-command={`Add a field to ${table.label}`}
      disabled={busy}
      onClick={() => setWish("add")}
    >
      Add a field…
    </Button>
  );
  return (
    <Section title={table.label} actions={add}>
      <ul ref={list} className="card rows stored-fields">
        {table.fields.map((field) => (
          <Row key={field.name} field={field} busy={busy} onWish={setWish} />
        ))}
      </ul>
      {wish === "add" ? <AddField {...common} tables={tables} /> : wish && <EditDialog {...common} wish={wish} />}
    </Section>
  );
}

function Row({ field, busy, onWish }: { field: StoredField; busy: boolean; onWish: (wish: Wish) => void }) {
  const { label, required, choices, kind } = field;
  const isFixed = busy || kind !== "text";
  return (
    <li>
      <h3 className="clip">{label}</h3>
      <p className="soft grow">
        {typeOf(field)}
        {required && <span className="faint"> · required</span>}
      </p>
      <IconButton
        label={`Rename ${label}`}
        icon={Pencil}
        disabled={busy}
        onClick={() => onWish({ to: "rename", field })}
      />
      <IconButton
        label={`Remove ${label}`}
        icon={Trash2}
        disabled={busy}
        onClick={() => onWish({ to: "remove", field })}
      />
      {choices.length > 0 && (
        <ul className="stored-choices" aria-label={`Choices of ${label}`}>
          {choices.map((choice) => (
            <li key={choice}>
              <button
                type="button"
                className="clip"
                aria-label={`Rename the choice ${choice}`}
                title="Rename"
                disabled={isFixed}
                onClick={() => onWish({ to: "rename_choice", field, choice })}
              >
                {choice}
              </button>
              <button
                type="button"
                aria-label={`Remove the choice ${choice}`}
                title="Remove"
                disabled={isFixed || choices.length === 1}
                onClick={() => onWish({ to: "remove_choice", field, choice })}
              >
                <X />
              </button>
            </li>
          ))}
          <li className="another">
            <button
              type="button"
              aria-label={`Add a choice to ${label}`}
              disabled={isFixed}
              onClick={() => onWish({ to: "add_choice", field })}
            >
              <Plus /> Add a choice
            </button>
          </li>
        </ul>
      )}
    </li>
  );
}
