// Cards in columns, between which they move.
// biome-ignore-all lint/a11y/noStaticElementInteractions: it only hears the keys of the buttons within

import "./board.css";
import { Plus } from "lucide-react";
import type { KeyboardEvent, ReactNode } from "react";
import type { BoardNode, EntryGroup, RowEntry } from "../../api/bindings";
import { IconButton } from "../../kit/Button";
import { figure } from "../../kit/locale";
import { usePage } from "../page";
import { Carrying, useLoad, usePlace } from "./carry";
import { Cover, Details, EntryMenu, type MoveTo, Name, Opener, titleOf, useOpening } from "./Entry";
import { Frame, levelUnder, More, Nothing } from "./Frame";
import { hueOf } from "./marks";
import { useCollection } from "./useCollection";
import { useMoves } from "./useMoves";

export function BoardView({ node: first }: { node: BoardNode }) {
  const of = useCollection(first);
  const { node } = of;
  const { going, move } = useMoves<EntryGroup["value"]>(node.id);
  const all = node.groups.flatMap((group) => group.entries);
  const { open, opened } = useOpening(node, all);

  const groups = node.groups.map((group) => {
    const staying = group.entries.filter(({ key }) => !going.has(key) || going.get(key) === group.value);
    const coming = all.filter((entry) => going.get(entry.key) === group.value && !staying.includes(entry));
    const entries = [...coming, ...staying];
    return { ...group, entries, total: group.total - group.entries.length + entries.length };
  });
  const moveTo = (entry: RowEntry, key: string) => {
    const to = groups.find((group) => group.key === key);
    if (to) move(entry, to.value, `Moved ${titleOf(node, entry.row)} to ${to.label}`);
  };
  const movesOf = (entry: RowEntry, from: string): MoveTo[] =>
    node.movable
      ? groups.map(({ key, label }) => ({ key, label, here: key === from, move: () => moveTo(entry, key) }))
      : [];
  const elsewhere = node.total - groups.reduce((sum, group) => sum + group.total, 0);

  return (
    <Frame of={of} adds={groups.some((group) => group.create)}>
      {groups.length === 0 ? (
        <div className="card">
          <Nothing of={of} />
        </div>
      ) : (
        <Carrying
          enabled={node.movable}
          places={groups}
          steps={{ ArrowLeft: -1, ArrowRight: 1 }}
          onDrop={(entry, _, to) => moveTo(entry, to)}
          ghost={({ row }) => (
            <div className="entry entry-card">
              {node.image && !!row.values[node.image] && <Cover node={node} row={row} />}
              <div className="entry-body">
                <Name node={node} row={row} />
                <Details node={node} row={row} />
              </div>
            </div>
          )}
        >
          <div className="lanes" onKeyDown={walk}>
            {groups.map((group) => (
              <Lane key={group.key} node={node} group={group}>
                <ul>
                  {group.entries.map((entry) => (
                    <Card
                      key={entry.key}
                      node={node}
                      entry={entry}
                      from={group.key}
                      moves={movesOf(entry, group.key)}
                      onOpen={open}
                    />
                  ))}
                </ul>
                <More of={of} group={group.key} shown={group.entries.length} total={group.total} />
              </Lane>
            ))}
          </div>
        </Carrying>
      )}
      {groups.length > 0 && node.total === 0 && (
        <p className="faint">{of.searched ? `Nothing matches “${of.searched}”.` : node.empty}</p>
      )}
      {elsewhere > 0 && <p className="faint">{figure(elsewhere)} more are in columns that do not show here.</p>}
      {opened}
    </Frame>
  );
}

function Lane({ node, group, children }: { node: BoardNode; group: EntryGroup; children: ReactNode }) {
  const { perform } = usePage();
  const { label, create, total, sum } = group;
  return (
    <section className="lane" aria-label={label} {...usePlace(group.key)}>
      <header className="line">
        {node.choices.includes(label) && <span className="lane-dot" data-hue={hueOf(label, node.choices)} />}
        <h3 aria-level={levelUnder(node)} className={group.value === null ? "clip soft" : "clip"}>
          {label}
        </h3>
        <span className="faint digits">{figure(total)}</span>
        <span className="grow" />
        {create && (
          <IconButton label={create.label} icon={Plus} data-command={create.label} onClick={() => perform(create)} />
        )}
      </header>
      {sum && <p className="faint digits lane-sum">{sum}</p>}
      <div className="lane-cards">{children}</div>
    </section>
  );
}

type CardProps = { node: BoardNode; entry: RowEntry; from: string; moves: MoveTo[]; onOpen: (entry: RowEntry) => void };

function Card({ node, entry, from, moves, onOpen }: CardProps) {
  const { row } = entry;
  const { box, button } = useLoad({ entry, from, name: titleOf(node, row) });
  return (
    <li className="entry entry-card" {...box}>
      {node.image && !!row.values[node.image] && <Cover node={node} row={row} />}
      <div className="entry-body">
        <Opener node={node} row={row} onClick={() => onOpen(entry)} {...button} />
        <EntryMenu node={node} row={row} entry={entry.key} moves={moves} />
        <Details node={node} row={row} />
      </div>
    </li>
  );
}

/** The arrow keys go from card to card. */
function walk(event: KeyboardEvent<HTMLElement>) {
  const lanes = [...event.currentTarget.querySelectorAll(".lane")]
    .map((lane) => [...lane.querySelectorAll<HTMLElement>(".entry-opener")])
    .filter((cards) => cards.length > 0);
  const lane = lanes.findIndex((cards) => cards.includes(event.target as HTMLElement));
  const step = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key];
  if (lane < 0 || !step) return;
  event.preventDefault();
  const [across = 0, down = 0] = step;
  const [at, cards] = [lanes[lane]?.indexOf(event.target as HTMLElement) ?? 0, lanes[lane + across] ?? []];
  cards[Math.min(at + down, cards.length - 1)]?.focus();
}
