// Where selected text can go: to an app's operation, or into the idea box.

import { Hammer } from "lucide-react";
import type { IntentForm } from "../api/bindings";
import { useAnswer, useCommand } from "../api/hooks";
import { AppIcon } from "../kit/AppIcon";
import { store } from "../kit/store";
import { proposeIdea } from "../surfaces/today/idea";
import { started } from "./panels";

export const intended = store<{ app: string; form: IntentForm } | null>(null);

export function selectedText(): string {
  const box = document.activeElement;
  if (!(box instanceof HTMLInputElement || box instanceof HTMLTextAreaElement)) return `${getSelection()}`.trim();
  return box.type === "password" ? "" : box.value.slice(box.selectionStart ?? 0, box.selectionEnd ?? 0).trim();
}

/** The last is always the new app. */
export function useIntents(text: string) {
  const apps = useAnswer("apps", {}).data ?? [];
  const open = useCommand("intent_form", {
    done: (form, { app }) => {
      started.set(true);
      intended.set({ app, form });
    },
  });
  return [
    ...apps.flatMap(({ id, name, icon, offers }) =>
      offers.intents.map((label) => ({
        title: label,
        note: name,
        icon: <AppIcon name={icon} />,
        run: () => open.mutate({ app: id, label, text }),
      })),
    ),
    { title: "Use as an app idea", note: "", icon: <Hammer />, run: () => proposeIdea(text) },
  ];
}
