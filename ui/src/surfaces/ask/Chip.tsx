// One thing that goes with a message.

import {
  Activity,
  BookOpen,
  Cable,
  FolderGit2,
  Hammer,
  LayoutGrid,
  Lock,
  MessageSquare,
  PanelTop,
  TextQuote,
  TriangleAlert,
  Workflow,
  X,
} from "lucide-react";
import type { AskChip, ChipLabel } from "../../api/bindings";
import { IconButton } from "../../kit/Button";
import { CLASSIFICATIONS, humanise } from "../../kit/words";
import { address } from "../../shell/place";
import { placeOf } from "./chips";

const ICONS = {
  app: LayoutGrid,
  page: PanelTop,
  selection: TextQuote,
  conversation: MessageSquare,
  run: Activity,
  build: Hammer,
  connection: Cable,
  workflow: Workflow,
  project: FolderGit2,
  entry: BookOpen,
};

/** `found` is what the host knows of it. One that has been sent leads to what it stands for. */
export function Chip({ chip, found, onRemove }: { chip: AskChip; found?: ChipLabel; onRemove?: () => void }) {
  const Icon = ICONS[chip.kind];
  const label = found?.label ?? humanise(chip.kind);
  const place = !onRemove && placeOf(chip);
  const about = [
    chip.kind === "selection" ? chip.text.slice(0, 400) : label,
    found && CLASSIFICATIONS[found.classification].label,
    found?.untrusted && "Untrusted",
  ];
  return (
    <li className="ask-chip line" title={about.filter(Boolean).join(" · ")}>
      <Icon />
      {place ? (
        <a className="clip" href={address(place)}>
          {label}
        </a>
      ) : (
        <span className="clip">{label}</span>
      )}
      {found?.classification === "private_sensitive" && <Lock role="img" aria-label="Private" />}
      {found?.untrusted && <TriangleAlert role="img" aria-label="Untrusted" />}
      {onRemove && <IconButton label={`Remove ${label}`} icon={X} onClick={onRemove} />}
    </li>
  );
}
