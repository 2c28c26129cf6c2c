// Capabilities as the person is asked for them: what each allows, and the app's reason.

import "./permissions.css";
import { Bell, Blocks, Folder, Globe, KeyRound, Link, type LucideIcon, Sparkles } from "lucide-react";
import type { AskedCapability, CapabilityKind } from "../../../api/bindings";

const ICONS: Record<CapabilityKind, LucideIcon> = {
  host: Globe,
  addresses: Link,
  secret: KeyRound,
  folder: Folder,
  notify: Bell,
  model: Sparkles,
  app: Blocks,
};

export function Asked({ capability: { kind, title, reason } }: { capability: AskedCapability }) {
  const Icon = ICONS[kind];
  return (
    <div className="asked grow">
      <Icon />
      <div className="grow">
        <h3>{title}</h3>
        <p className="soft">{reason}</p>
      </div>
    </div>
  );
}

export function AskedList({ capabilities }: { capabilities: AskedCapability[] }) {
  return (
    <ul className="stack asked-list">
      {capabilities.map((capability) => (
        <li key={capability.id}>
          <Asked capability={capability} />
        </li>
      ))}
    </ul>
  );
}
