// Shows the toasts.

import { X } from "lucide-react";
import { Button, IconButton } from "../kit/Button";
import { Status } from "../kit/Status";
import { useStore } from "../kit/store";
import { dismiss, toasts } from "../kit/toast";

export function Toasts() {
  return (
    <div className="toasts" role="log" aria-label="Messages">
      {useStore(toasts).map(({ id, status, text, offer }) => (
        <div key={id} className="toast">
          <Status is={status} />
          <p className="grow prose">{text}</p>
          {offer && (
            <Button
              onClick={() => {
                dismiss(id);
                offer.run();
              }}
            >
              {offer.label}
            </Button>
          )}
          <IconButton label="Put this message away" icon={X} onClick={() => dismiss(id)} />
        </div>
      ))}
    </div>
  );
}
