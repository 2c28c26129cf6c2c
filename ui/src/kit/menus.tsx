// A menu that drops from a button, its items, and a menu within it.

import "./floating.css";
import * as Menu from "@radix-ui/react-dropdown-menu";
import { Check, ChevronRight, type LucideIcon } from "lucide-react";
import { type ReactNode, useState } from "react";
import { openedBy } from "./landing";
import { layerOf } from "./layer";

type Props = Menu.DropdownMenuContentProps & { trigger: ReactNode };

export function DropMenu({ trigger, className = "", ...content }: Props) {
  const [anchor, setAnchor] = useState<HTMLElement | null>(null);
  return (
    // A modal menu would add a style element, which the CSP forbids.
    <Menu.Root modal={false}>
      <Menu.Trigger asChild ref={setAnchor}>
        {trigger}
      </Menu.Trigger>
      <Menu.Portal container={layerOf(anchor)}>
        <Menu.Content
          className={`floating menu ${className}`}
          align="end"
          sideOffset={4}
          collisionPadding={8}
          onFocus={() => openedBy(anchor)}
          {...content}
        />
      </Menu.Portal>
    </Menu.Root>
  );
}

type ItemProps = { icon?: LucideIcon; chosen?: boolean; onSelect: () => void; children: ReactNode };

export function Item({ icon: Icon, chosen, onSelect, children }: ItemProps) {
  return (
    <Menu.Item aria-current={chosen || undefined} onSelect={onSelect}>
      {Icon && <Icon />}
      <span className="grow clip">{children}</span>
      {chosen && <Check />}
    </Menu.Item>
  );
}

export function Submenu({ icon: Icon, label, children }: { icon: LucideIcon; label: string; children: ReactNode }) {
  const [anchor, setAnchor] = useState<HTMLElement | null>(null);
  return (
    <Menu.Sub>
      <Menu.SubTrigger ref={setAnchor}>
        <Icon />
        <span className="grow clip">{label}</span>
        <ChevronRight />
      </Menu.SubTrigger>
      <Menu.Portal container={layerOf(anchor)}>
        <Menu.SubContent className="floating menu" sideOffset={6} alignOffset={-4} collisionPadding={8}>
          {children}
        </Menu.SubContent>
      </Menu.Portal>
    </Menu.Sub>
  );
}
