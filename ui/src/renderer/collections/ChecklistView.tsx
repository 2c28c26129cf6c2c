// Rows that are ticked off.

import "./checklist.css";
import { CircleCheck, Eye, EyeOff, Plus } from "lucide-react";
import { type FormEvent, useState } from "react";
import type { Action, ChecklistNode, Failure } from "../../api/bindings";
import { Button, IconButton } from "../../kit/Button";
import { figure } from "../../kit/locale";
import { Empty } from "../../kit/states";
import { PageLink } from "../controls";
import { toastFailure } from "../faults";
import { typedOf } from "../form/typed";
import { usePage } from "../page";
import { useSubmit } from "../submit";
import { Details, EntryMenu, Name, titleOf } from "./Entry";
import { Frame, levelUnder, More, Nothing, nameOf } from "./Frame";
import { useCollection } from "./useCollection";
import { useMoves } from "./useMoves";

export function ChecklistView({ node: first }: { node: ChecklistNode }) {
  const { perform } = usePage();
  const of = useCollection(first);
  const { node, wanted, want } = of;
  const { going, move } = useMoves<boolean>(node.id);
  const entries = node.groups.flatMap((group) => group.entries);
  const change = entries.map(
    ({ key, row }) => Number(going.get(key) ?? !!row.values[node.done]) - Number(!!row.values[node.done]),
  );
  const ticked = change.reduce((sum, each) => sum + each, node.ticked);
  const listed = node.groups.reduce((sum, group) => sum + group.total, 0);
  const elsewhere = node.total - (wanted.hideDone ? node.ticked : 0) - listed;

  const meaning = node.meaning ?? "done";
  const summary = node.total > 0 && (
    <>
      <span className="cell-bar" aria-hidden>
        <span style={{ width: `${(100 * ticked) / node.total}%` }} />
      </span>
      {figure(ticked)} of {figure(node.total)} {meaning}
    </>
  );
  const controls = (ticked > 0 || wanted.hideDone) && (
    <Button look="quiet" icon={wanted.hideDone ? Eye : EyeOff} onClick={() => want({ hideDone: !wanted.hideDone })}>
      {wanted.hideDone ? "Show" : "Hide"} {node.meaning ? "ticked" : "done"}
    </Button>
  );
  return (
    <Frame of={of} className="checklist" summary={summary || undefined} controls={controls} adds={node.quick !== null}>
      <div className={node.meaning ? "card" : "card strikes"}>
        {node.create && node.quick && <QuickAdd create={node.create} field={node.quick} to={nameOf(node)} />}
        {node.total === 0 ? (
          <Nothing of={of} />
        ) : (
          entries.length === 0 && <Empty icon={CircleCheck} title={`All ${meaning}.`} />
        )}
        {node.groups.map(
          ({ key, label, create, entries, total }) =>
            entries.length > 0 && (
              <div key={key} className="check-group">
                {label && (
                  <header className="line">
                    <h3 className="grow clip" aria-level={levelUnder(node)}>
                      {label}
                    </h3>
                    {create && <IconButton label={create.label} icon={Plus} onClick={() => perform(create)} />}
                  </header>
                )}
                <ul aria-label={label || nameOf(node)}>
                  {entries.map(({ key, row }) => (
                    <li key={key} className="check-item" data-tone={row.tone ?? undefined}>
                      <label>
                        <input
                          type="checkbox"
                          checked={going.get(key) ?? !!row.values[node.done]}
                          disabled={!node.movable}
                          onChange={({ target: { checked } }) =>
                            move({ key, row }, checked, `${checked ? "Ticked" : "Unticked"} ${titleOf(node, row)}`)
                          }
                        />
                        <Name node={node} row={row} />
                      </label>
                      <Details node={node} row={row} />
                      {row.link && <PageLink to={row.link}>Open</PageLink>}
                      <EntryMenu node={node} row={row} />
                    </li>
                  ))}
                </ul>
                <More of={of} group={key} shown={entries.length} total={total} />
              </div>
            ),
        )}
      </div>
      {elsewhere > 0 && !of.waiting && (
        <p className="faint">{figure(elsewhere)} more are in groups that do not show here.</p>
      )}
    </Frame>
  );
}

/** A line of typing adds an item. If the app needs more than a name, its form opens with the name filled in. */
function QuickAdd({ create, field, to }: { create: Action; field: string; to: string }) {
  const { target, perform } = usePage();
  const submit = useSubmit(target);
  const [text, setText] = useState("");
  const needsMore =
    !!create.confirm ||
    create.fields.some(({ name, required, initial }) => name !== field && required && initial.length === 0);

  const openForm = () => {
    const fields = create.fields.map((other) => (other.name === field ? { ...other, initial: text } : other));
    perform({ ...create, fields });
    setText("");
  };
  const onSubmit = (event: FormEvent) => {
    event.preventDefault();
    if (!text.trim()) return;
    if (needsMore) return openForm();
    setText("");
    submit.mutateAsync({ action: create, typed: typedOf(create, { [field]: text }) }).catch((failure: Failure) => {
      setText((since) => since || text);
      toastFailure(target.app, failure);
    });
  };
  return (
    <form className="line quick-add" onSubmit={onSubmit}>
      <Plus className="placeholder" />
      <input
        className="grow"
        aria-label={`Add to ${to}`}
        placeholder="Add an item"
        value={text}
        onChange={(event) => setText(event.target.value)}
      />
      {text && !needsMore && create.fields.length > 1 && (
        <Button look="quiet" onClick={openForm}>
          Details…
        </Button>
      )}
      {text && <Button type="submit">Add</Button>}
    </form>
  );
}
