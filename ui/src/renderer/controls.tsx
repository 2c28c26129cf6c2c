// The things on a page that can be pressed: actions, links and files.

import { ArrowUpRight, Paperclip } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";
import type { Action } from "../api/bindings";
import { useCommand } from "../api/hooks";
import { Button, Keys } from "../kit/Button";
import { toast } from "../kit/toast";
import { pageOf } from "../shell/navigation";
import { address } from "../shell/place";
import { identify, usePage } from "./page";

export function ActionButton({ action, ...rest }: { action: Action } & ComponentProps<typeof Button>) {
  const { perform, running } = usePage();
  return (
    <Button
      look={action.danger ? "danger" : "plain"}
      shortcut={action.shortcut}
      data-command={action.label}
      busy={running && identify(running) === identify(action)}
      onClick={() => perform(action)}
      {...rest}
    >
      {action.label}
    </Button>
  );
}

type LinkProps = { to: string; tabIndex?: number; className?: string; shortcut?: string | null; children: ReactNode };

export function PageLink({ to, tabIndex, className = "", shortcut, children }: LinkProps) {
  const { target } = usePage();
  const open = useCommand("open_link", { says: "Opened outside Whittle" });
  if (to.startsWith("/")) {
    return (
      <a
        className={`link ${className}`}
        tabIndex={tabIndex}
        href={address(pageOf(target, to))}
        data-shortcut={shortcut ?? undefined}
      >
        {children}
        {shortcut && <Keys shortcut={shortcut} />}
      </a>
    );
  }
  // With no href, the webview has no way to follow it or look it up: only the host opens it, on a click.
  return (
    <button
      type="button"
      role="link"
      className={`link outside ${className}`}
      tabIndex={tabIndex}
      title={to}
      onClick={() => open.mutate({ url: to })}
    >
      {children}
      <ArrowUpRight />
    </button>
  );
}

export function useSaveFile() {
  const { target } = usePage();
  const save = useCommand("attachment_save", { done: (path) => path && toast("ok", `Saved as ${path}`) });
  return (value: string) => save.mutate({ ...target, value });
}

export function FileLink({ value, name, tabIndex }: { value: string; name: string; tabIndex?: number }) {
  const save = useSaveFile();
  return (
    <button
      type="button"
      className="link line file-link"
      title={`Save a copy of ${name}`}
      tabIndex={tabIndex}
      onClick={() => save(value)}
    >
      <Paperclip />
      <span className="clip">{name}</span>
    </button>
  );
}
