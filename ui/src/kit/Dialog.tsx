// Modal dialogs. The browser's own element holds the focus, closes on Escape and needs no inline style.

import { type ComponentProps, type ReactNode, useLayoutEffect, useRef } from "react";
import { Button } from "./Button";
import { keepOpener } from "./landing";

type Props = { title: string; onClose: () => void; children: ReactNode };

/** Open for as long as it is rendered. A `bare` one shows no title, and closes on a click outside it. */
export function Dialog({ title, onClose, children, bare }: Props & { bare?: boolean }) {
  const ref = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const dialog = ref.current;
    const backToOpener = keepOpener();
    dialog?.showModal();
    dialog?.querySelector<HTMLElement>("input, select, textarea, [role=combobox]")?.focus();
    return () => {
      // Closing, unlike removing, gives the focus back, if what had it is still there.
      dialog?.close();
      backToOpener();
    };
  }, []);
  return (
    <dialog
      ref={ref}
      className={bare ? "dialog bare" : "dialog"}
      aria-label={title}
      onCancel={(event) => event.target === ref.current && onClose()}
      onPointerDown={(event) => bare && event.target === ref.current && onClose()}
    >
      {!bare && <h2>{title}</h2>}
      {children}
    </dialog>
  );
}

type FootProps = ComponentProps<typeof Button> & { onCancel: () => void };

/** Cancel, and the button that goes ahead. With no `onClick`, that submits its form. */
export function DialogFoot({ onCancel, ...ahead }: FootProps) {
  return (
    <div className="dialog-buttons">
      <Button onClick={onCancel}>Cancel</Button>
      <Button type={ahead.onClick ? "button" : "submit"} look="primary" shortcut="mod+enter" {...ahead} />
    </div>
  );
}

type ConfirmProps = Props & { verb: string; danger?: boolean; onConfirm: () => void };

export function Confirm({ verb, danger, onConfirm, children, ...dialog }: ConfirmProps) {
  const confirm = () => {
    dialog.onClose();
    onConfirm();
  };
  return (
    <Dialog {...dialog}>
      <div className="stack">
        <p className="soft prose">{children}</p>
        <DialogFoot onCancel={dialog.onClose} look={danger ? "danger" : "primary"} onClick={confirm}>
          {verb}
        </DialogFoot>
      </div>
    </Dialog>
  );
}
