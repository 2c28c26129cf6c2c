// Opens the page as it would be on paper.

import { Printer } from "lucide-react";
import { useState } from "react";
import { IconButton } from "../../kit/Button";
import { lazily } from "../../kit/lazily";
import type { Target } from "../../shell/navigation";

const Paper = lazily(async () => (await import("./Paper")).Paper);

export function PrintButton({ target, path }: { target: Target; path: string }) {
  const [open, setOpen] = useState(false);
  return (
    <>
      <IconButton
        label="Print or save this page"
        icon={Printer}
        shortcut="mod+p"
        data-command="Print, or save as PDF or HTML"
        onClick={() => setOpen(true)}
      />
      {open && <Paper target={target} path={path} onClose={() => setOpen(false)} />}
    </>
  );
}
