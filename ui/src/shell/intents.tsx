// Forms that open over any screen: for selected text, which can also go to Ask or the idea box, and for quick entry.

import { Hammer, MessageSquare } from "lucide-react";
import { useMemo } from "react";
import type { IntentForm } from "../api/bindings";
import { useAnswer, useCommand } from "../api/hooks";
import { AppIcon } from "../kit/AppIcon";
import { store } from "../kit/store";
import { selectionChip } from "../surfaces/ask/chips";
import { openAsk } from "../surfaces/ask/opening";
import type { Lowering } from "../surfaces/inbox/ConfirmLowering";
import { isLower } from "../surfaces/inbox/capture";
import { sourceOf } from "../surfaces/inbox/selected";
import { proposeIdea } from "../surfaces/today/idea";
import { here } from "./navigation";
import { started } from "./panels";

export type Intended = { app: string; form: IntentForm; lowering?: Lowering };
export const intended = store<Intended | null>(null);

export function selectedText(): string {
  const box = document.activeElement;
  if (!(box instanceof HTMLInputElement || box instanceof HTMLTextAreaElement)) return `${getSelection()}`.trim();
  return box.type === "password" ? "" : box.value.slice(box.selectionStart ?? 0, box.selectionEnd ?? 0).trim();
}

function show(intent: Intended) {
  started.set(true);
  intended.set(intent);
}

export function useQuickForms() {
  const apps = useAnswer("apps", {}).data ?? [];
  const open = useCommand("quick_form", { done: (form, { app }) => show({ app, form }) });
  return apps.flatMap(({ id, name, icon, offers }) =>
    offers.forms.map(({ label, operation }) => ({
      title: label,
      note: name,
      icon: <AppIcon name={icon} />,
      run: () => open.mutate({ app: id, operation }),
    })),
  );
}

/** The last are those that no app offers: Ask, and the new app. */
export function useIntents(text: string) {
  const apps = useAnswer("apps", {}).data ?? [];
  // Read at once, as the palette takes the selection away.
  const chip = useMemo(() => selectionChip(text, here.get()), [text]);
  const open = useCommand("intent_form", {
    async done(form, { app }) {
      const [from, into] = [(await sourceOf(chip))?.classification, apps.find(({ id }) => id === app)];
      show({ app, form, lowering: from && into && isLower(into.classification, from) ? { from, into } : undefined });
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
    { title: "Ask about this", note: "", icon: <MessageSquare />, run: () => openAsk({ chips: [chip] }) },
    {
      title: "Use as an app idea",
      note: "",
      icon: <Hammer />,
      run: async () => proposeIdea(text, (await sourceOf(chip))?.classification),
    },
  ];
}
