// A capture on its way into an app: which form, a yes if that lowers it, and then the app's own form.

import "../../renderer/renderer.css";
import { useState } from "react";
import type { CaptureTarget, Failure, InboxCapture, IntentForm } from "../../api/bindings";
import { useAnswer, useCommand } from "../../api/hooks";
import { Button } from "../../kit/Button";
import { Dialog } from "../../kit/Dialog";
import { Floating, ListNote, Option, Options, SearchList } from "../../kit/Picker";
import { hasWords } from "../../kit/search";
import { toast } from "../../kit/toast";
import { ActionForm } from "../../renderer/form/ActionForm";
import { PageContext } from "../../renderer/page";
import type { TypedFields } from "../../renderer/submit";
import { ConfirmLowering } from "./ConfirmLowering";

type Props = { capture: InboxCapture; onClose: () => void };

export function ToRow({ anchor, capture, onClose }: Props & { anchor: HTMLElement }) {
  const targets = useAnswer("capture_targets", {}).data;
  const [search, setSearch] = useState("");
  const [target, setTarget] = useState<CaptureTarget>();
  const form = useCommand("capture_form", { showsFailure: true });
  const open = (target: CaptureTarget, confirmed: boolean) => {
    setTarget(target);
    form
      .mutateAsync({ capture: capture.id, app: target.app, operation: target.operation, confirmed })
      .catch((failure: Failure) => {
        if (failure.code === "unconfirmed") return;
        toast("fail", failure.message);
        onClose();
      });
  };
  if (target && form.data) return <RowForm target={target} form={form.data} capture={capture} onClose={onClose} />;
  if (target && form.error?.code === "unconfirmed")
    return (
      <ConfirmLowering
        what="capture"
        from={capture.classification}
        into={target}
        onConfirm={() => open(target, true)}
        onClose={() => setTarget(undefined)}
      />
    );
  if (target) return null;
  const found = targets?.filter(({ name, label }) => hasWords(`${name} ${label}`, search));
  return (
    <Floating anchor={anchor} label="Add it to an app" align="end" onClose={onClose}>
      <SearchList label="Add it to an app" search={search} onSearch={setSearch}>
        <Options>
          {(found ?? []).map((target) => (
            <Option
              key={`${target.app} ${target.operation}`}
              value={`${target.app} ${target.operation}`}
              note={target.name}
              onPick={() => open(target, false)}
            >
              {target.label}
            </Option>
          ))}
        </Options>
        {found?.length === 0 && <ListNote>{search ? "No app has such a form." : "No app takes rows yet."}</ListNote>}
      </SearchList>
    </Floating>
  );
}

function RowForm({
  target: { app, name },
  form: { action, ...formats },
  capture,
  onClose,
}: Props & { target: CaptureTarget; form: IntentForm }) {
  const [edits, setEdits] = useState<TypedFields>({});
  const filed = useCommand("capture_filed");
  const onDone = () => {
    onClose();
    filed.mutate({ capture: capture.id, filed: { as: "row", app } });
  };
  return (
    <PageContext value={{ target: { app, stage: "live" }, path: "", perform() {}, running: undefined, ...formats }}>
      <Dialog title={`${action.label} in ${name}`} onClose={onClose}>
        <div className="stack">
          <p className="prose soft capture-quote" dir="auto">
            {capture.text}
          </p>
          <ActionForm
            action={{ ...action, shortcut: null }}
            edits={edits}
            onEdit={setEdits}
            onDone={onDone}
            onLeave={onClose}
          >
            <Button onClick={onClose}>Cancel</Button>
          </ActionForm>
        </div>
      </Dialog>
    </PageContext>
  );
}
