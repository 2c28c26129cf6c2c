// A conversation's title, which opens the list of the others.

import { Command } from "cmdk";
import { ChevronDown } from "lucide-react";
import { useState } from "react";
import { Floating, ListNote, Option, SearchList } from "../../kit/Picker";
import { isWorking, lastSaid, useConversations, whose } from "./conversations";
import { type Open, showConversation } from "./opening";

export function Switcher({ as: Heading, id, title }: { as: "h1" | "h2"; id: Open; title: string }) {
  const [anchor, setAnchor] = useState<HTMLElement | null>(null);
  return (
    <Heading className="grow line">
      <button
        type="button"
        className="button quiet ask-title"
        title="Switch to another conversation"
        aria-haspopup="dialog"
        aria-expanded={!!anchor}
        data-command="Switch to another conversation"
        onClick={(event) => setAnchor(anchor ? null : event.currentTarget)}
      >
        <span className="clip">{title}</span>
        <ChevronDown />
      </button>
      {anchor && <Others anchor={anchor} id={id} onClose={() => setAnchor(null)} />}
    </Heading>
  );
}

function Others({ anchor, id, onClose }: { anchor: HTMLElement; id: Open; onClose: () => void }) {
  const [search, setSearch] = useState("");
  const found = useConversations(search, 30);
  const pick = (other: number) => () => {
    onClose();
    showConversation(other);
  };
  return (
    <Floating anchor={anchor} label="Conversations" className="picker wide" onClose={onClose}>
      <SearchList label="Search conversations" search={search} onSearch={setSearch}>
        {found.data?.map((other) => (
          <Option
            key={other.id}
            value={`${other.id}`}
            chosen={other.id === id}
            note={[whose(other), other.tier === "reader" && "Reader", isWorking(other) ? "Running" : lastSaid(other)]
              .filter(Boolean)
              .join(" · ")}
            onPick={pick(other.id)}
          >
            {other.title}
          </Option>
        ))}
        {!found.isPending && (
          <Command.Empty>
            <ListNote>
              {found.error?.message ?? (search ? "No conversation has those words." : "No conversations yet.")}
            </ListNote>
          </Command.Empty>
        )}
      </SearchList>
    </Floating>
  );
}
