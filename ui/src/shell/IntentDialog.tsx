// An intent's form, over whichever screen the text was selected on.

import "../renderer/renderer.css";
import { DialogForm } from "../renderer/form/ActionForm";
import { PageContext } from "../renderer/page";
import { ConfirmLowering } from "../surfaces/inbox/ConfirmLowering";
import { type Intended, intended } from "./intents";

export function IntentDialog({ app, form, lowering, onClose }: Intended & { onClose: () => void }) {
  if (lowering)
    return (
      <ConfirmLowering what="text" {...lowering} onConfirm={() => intended.set({ app, form })} onClose={onClose} />
    );
  const { action, ...formats } = form;
  return (
    <PageContext value={{ target: { app, stage: "live" }, path: "", perform() {}, running: undefined, ...formats }}>
      <DialogForm action={action} onClose={onClose} />
    </PageContext>
  );
}
