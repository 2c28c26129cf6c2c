// The places in Today's sidebar that the person put there: pins, and the open tabs.

import { X } from "lucide-react";
import type { Pin } from "../../api/bindings";
import { useAnswer, useCommand } from "../../api/hooks";
import { IconButton } from "../../kit/Button";
import { spell } from "../../kit/shortcuts";
import { useStore } from "../../kit/store";
import { toast } from "../../kit/toast";
import { closeTab, tabs } from "../../shell/navigation";
import { type Place, tabOf } from "../../shell/place";
import { Group, Item } from "../../shell/Sidebar";
import { useLabel } from "../../shell/TabBar";
import { PIN_SHORTCUT, placeOf } from "./pins";

export function Pinned() {
  const pins = useAnswer("pins", {}).data;
  const add = useCommand("pin_add");
  const remove = useCommand("pin_remove");
  const unpin = ({ id, target, title }: Pin) => {
    const undo = { label: "Undo", run: () => add.mutate({ target, title }) };
    remove.mutate({ pin: id }, { onSuccess: () => toast("ok", `Unpinned “${title}”`, undo) });
  };
  return (
    <Group title="Pinned">
      {pins?.map((pin) => (
        <Removable key={pin.id} place={placeOf(pin.target)} name={pin.title} verb="Unpin" onRemove={() => unpin(pin)} />
      ))}
      {pins?.length === 0 && (
        <p className="sidebar-hint faint">{spell(PIN_SHORTCUT)} pins an app, project or search.</p>
      )}
    </Group>
  );
}

export function OpenTabs() {
  const open = useStore(tabs).filter((tab) => tabOf(tab) !== "today");
  if (open.length === 0) return null;
  return (
    <Group title="Open tabs">
      {open.map((tab) => (
        <Removable key={tabOf(tab)} place={tab} verb="Close the tab" onRemove={() => closeTab(tab)} />
      ))}
    </Group>
  );
}

type Props = { place: Place; name?: string; verb: string; onRemove: () => void };

function Removable({ place, name, verb, onRemove }: Props) {
  const { title, icon } = useLabel(place);
  return (
    <div className="sidebar-removable" title={name ?? title}>
      <Item to={place} current={false} icon={icon} title={name ?? title} />
      <IconButton label={`${verb} “${name ?? title}”`} icon={X} onClick={onRemove} />
    </div>
  );
}
