// An app's failures. One that has an outline is a fault in the app, which the engineer can be asked to mend.

import { Wrench } from "lucide-react";
import type { ReactNode } from "react";
import type { AppId, Failure } from "../api/bindings";
import { Button } from "../kit/Button";
import { Notice } from "../kit/Status";
import { toast } from "../kit/toast";
import { askEngineer } from "../surfaces/change/asking";

const FIX = "Fix this";

/** What the person stopped has not failed. */
const statusOf = ({ code }: Failure) => (code === "cancelled" ? "info" : "fail");

export function toastFailure(app: AppId, failure: Failure) {
  const { message, outline } = failure;
  toast(statusOf(failure), message, outline ? { label: FIX, run: () => askEngineer(app, { outline }) } : undefined);
}

/** `onLeave` closes whatever would keep the person from the engineer. */
export function FixThis({ app, outline, onLeave }: { app: AppId; outline?: string; onLeave?: () => void }) {
  if (!outline) return null;
  const fix = () => {
    onLeave?.();
    askEngineer(app, { outline });
  };
  return (
    <Button icon={Wrench} data-command={FIX} onClick={fix}>
      {FIX}
    </Button>
  );
}

type Props = { app: AppId; failure: Failure; retry?: () => unknown; onLeave?: () => void; children?: ReactNode };

export function Fault({ app, failure, retry, onLeave, children }: Props) {
  const actions = (retry || failure.outline) && (
    <div className="line wrap">
      {children}
      {retry && <Button onClick={() => retry()}>Try again</Button>}
      <FixThis app={app} outline={failure.outline} onLeave={onLeave} />
    </div>
  );
  return (
    <Notice is={statusOf(failure)} actions={actions}>
      {failure.message}
    </Notice>
  );
}
