// A button that opens part of a page over the rest.

import "./dialog.css";
import { X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button, IconButton } from "../../kit/Button";
import { Dialog } from "../../kit/Dialog";
import { CloseDialog, usePage } from "../page";

export function DialogView({ label, title, children }: { label: string; title: string | null; children: ReactNode }) {
  const [open, setOpen] = useState(false);
  const close = () => setOpen(false);
  if (usePage().onPaper) return null;
  return (
    <>
      <Button aria-haspopup="dialog" data-command={label} onClick={() => setOpen(true)}>
        {label}
      </Button>
      {open && (
        <Dialog title={title ?? label} onClose={close}>
          <div className="page-dialog">
            <CloseDialog value={close}>{children}</CloseDialog>
            <IconButton label="Close" icon={X} onClick={close} />
          </div>
        </Dialog>
      )}
    </>
  );
}
