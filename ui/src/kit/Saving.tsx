// The foot of a dialog that edits a file, which may have been changed elsewhere meanwhile.

import { DialogFoot } from "./Dialog";
import { Notice } from "./Status";

type Props = {
  verb?: string;
  isBehind: boolean;
  failure?: string;
  busy: boolean;
  onCancel: () => void;
  /** Without it, the button submits its form. */
  onSave?: () => void;
};

export function Saving({ verb = "Save", isBehind, failure, busy, onCancel, onSave }: Props) {
  return (
    <>
      {isBehind && (
        <Notice is="warn">The file was changed elsewhere after you began. Cancel to see it, or overwrite it.</Notice>
      )}
      {failure && <Notice is="fail">{failure}</Notice>}
      <DialogFoot
        onCancel={onCancel}
        look={isBehind ? "danger" : "primary"}
        shortcut={isBehind ? null : "mod+enter"}
        busy={busy}
        onClick={onSave}
      >
        {isBehind ? "Overwrite" : verb}
      </DialogFoot>
    </>
  );
}
