// Carrying out an action: every button, form and edited cell ends here.

import { useMutation } from "@tanstack/react-query";
import type { Action, Outcome, Typed } from "../api/bindings";
import { catchUp } from "../api/changes";
import { command } from "../api/command";
import { toast, toastWhile } from "../kit/toast";
import { go, pageOf, type Target } from "../shell/navigation";
import { offerTo, placed } from "./undo";

export type TypedFields = Record<string, Typed>;

const BUILT_INS: Record<string, string> = { create: "Added", update: "Saved", delete: "Deleted" };

function announcement(
  { label, operation }: Pick<Action, "label" | "operation">,
  result: Outcome["result"],
  says?: string,
) {
  if (typeof result === "string" && result) return result;
  return says ?? BUILT_INS[operation.split(".")[1] ?? ""] ?? label;
}

/** Typing an address can grant its host, so the host is also told what the page had put in each box for a link. */
export function withOffered({ fields, input }: Action, typed: TypedFields, offered: TypedFields = {}) {
  const links = fields.filter(({ name, kind }) => kind === "link" && Object.hasOwn(typed, name));
  const own = links.map(({ name, initial }) => [name, [initial, offered[name] ?? []].flat()]);
  return { ...input, ...Object.fromEntries(own) };
}

async function stopCall({ app }: Target, operation: string) {
  if (!(await command("call_stop", { app, operation })))
    toast("info", "It cannot be stopped, and will end in a moment.");
}

/** With `shows`, the caller shows the result, so a toast is needed only to offer undo. `says` words that toast. */
type Sending = {
  action: Action;
  typed?: TypedFields;
  /** What the fields held when the typing began, which a refresh may have changed since. */
  offered?: TypedFields;
  shows?: boolean;
  says?: string;
  /** It is one of several, which the caller announces. */
  quiet?: boolean;
};

/** It stays pending until the page shows the result, so a second press cannot act on what was there before. */
export function useSubmit(target: Target) {
  return useMutation({
    mutationFn: async ({ action, typed = {}, offered = {}, shows, says, quiet }: Sending) => {
      const { operation, then } = action;
      const sent = command("submit", {
        ...target,
        submission: { operation, then, input: withOffered(action, typed, offered), typed },
      });
      const stop = { label: "Stop", run: () => stopCall(target, operation) };
      const { result, goTo, undoable } = await toastWhile(sent, placed(`${action.label}: running…`, target), stop);
      const said = placed(announcement(action, shows ? null : result, says), target);
      if (!quiet && (undoable || !shows)) toast("ok", said, undoable ? offerTo("undo", target) : undefined);
      if (goTo) go(pageOf(target, goTo));
      await catchUp({ kind: "app_data", app: target.app });
      return result;
    },
  });
}
