// Moving a commitment to another day: one of the usual, or any that is typed.

import { useState } from "react";
import type { Commitment } from "../../api/bindings";
import { useCommand } from "../../api/hooks";
import { Floating, ListNote, Option, SearchList } from "../../kit/Picker";
import { useReading } from "./reading";

const USUAL = ["Today", "Tomorrow", "This weekend", "Next week", "Next month"];

type Props = { anchor: HTMLElement; commitment: Commitment; onClose: () => void };

export function DuePicker({ anchor, commitment, onClose }: Props) {
  const [search, setSearch] = useState("");
  const typed = search.trim();
  const { error } = useReading("", typed);
  const move = useCommand("commitment_edit", {
    says: ({ due }) => (due ? `Due ${due.date}` : "It has no date now"),
    done: onClose,
  });
  const usual = [...USUAL, ...(commitment.due ? ["No date"] : [])].filter((words) =>
    words.toLowerCase().startsWith(typed.toLowerCase()),
  );
  const offered = usual.length > 0 ? usual : error ? [] : [typed];
  return (
    <Floating anchor={anchor} label="Due date" align="end" onClose={onClose}>
      <SearchList label="Type a day" search={search} onSearch={setSearch}>
        {offered.map((due, index) => (
          <Day key={index} words={due} onPick={() => move.mutate({ commitment: commitment.id, edit: { due } })} />
        ))}
        {offered.length === 0 && <ListNote>{error?.message}</ListNote>}
      </SearchList>
    </Floating>
  );
}

function Day({ words, onPick }: { words: string; onPick: () => void }) {
  return (
    <Option value={words} note={useReading("", words).due?.date} onPick={onPick}>
      {words}
    </Option>
  );
}
