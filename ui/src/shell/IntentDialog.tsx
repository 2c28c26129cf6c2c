// An intent's form, over whichever screen the text was selected on.

import "../renderer/renderer.css";
import type { IntentForm } from "../api/bindings";
import { DialogForm } from "../renderer/form/ActionForm";
import { PageContext } from "../renderer/page";

export function IntentDialog({ app, form, onClose }: { app: string; form: IntentForm; onClose: () => void }) {
  const { action, ...formats } = form;
  return (
    <PageContext value={{ target: { app, stage: "live" }, path: "", perform() {}, running: undefined, ...formats }}>
      <DialogForm action={action} onClose={onClose} />
    </PageContext>
  );
}
