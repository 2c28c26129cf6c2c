// Activate, Keep working or Discard. Loss and new capabilities need a yes of their own.

import { ArrowDown } from "lucide-react";
import { useState } from "react";
import { flushSync } from "react-dom";
import type { AppId, Review } from "../../api/bindings";
import { Button } from "../../kit/Button";
import { Dialog, DialogFoot } from "../../kit/Dialog";
import { AskedList } from "../apps/permissions/Asked";
import { askEngineer } from "../change/asking";
import { DiscardDraft } from "../change/DiscardDraft";
import { ImpactView } from "../data/ImpactView";
import { divide } from "./loss";

type Props = { app: AppId; review: Review; activating: boolean; onActivate: (seen: Review) => void };

const showPreview = () => document.querySelector(".trial")?.scrollIntoView();

export function Decision({ app, review, activating, onActivate }: Props) {
  const [discarding, setDiscarding] = useState(false);
  // The yes is to the review that the dialog shows, whatever arrives while it is open.
  const [weighing, weigh] = useState<Review | null>(null);
  const blocked = review.pages.length === 0;
  const keepWorking = () => {
    flushSync(() => askEngineer(app));
    // With the panel open the two sides are stacked, and it is the preview that can be pointed at.
    if (!blocked) showPreview();
  };
  return (
    <div className="line">
      {!blocked && (
        <Button look="quiet" className="to-preview" icon={ArrowDown} onClick={showPreview}>
          Try it
        </Button>
      )}
      <Button look="quiet" data-command="Discard the draft" disabled={activating} onClick={() => setDiscarding(true)}>
        Discard
      </Button>
      <Button data-command="Keep working" disabled={activating} onClick={keepWorking}>
        Keep working
      </Button>
      <Button
        look="primary"
        data-command="Activate"
        disabled={blocked}
        title={blocked ? "The draft’s problems have to be mended first" : undefined}
        busy={activating}
        onClick={() => (review.impact.loss || review.comparison.terms ? weigh(review) : onActivate(review))}
      >
        Activate
      </Button>
      {discarding && <DiscardDraft app={app} isNew={review.comparison.first} onClose={() => setDiscarding(false)} />}
      {weighing && <Weighing review={weighing} onAccept={() => onActivate(weighing)} onClose={() => weigh(null)} />}
    </div>
  );
}

type WeighingProps = { review: Review; onAccept: () => void; onClose: () => void };

function Weighing({ review: { impact, comparison }, onAccept, onClose }: WeighingProps) {
  const [title, verb] = !impact.loss
    ? ["Activate, and grant these?", "Grant and activate"]
    : comparison.terms
      ? ["Accept this loss, and grant these?", "Accept, grant and activate"]
      : ["Activate, and accept this loss?", "Accept the loss and activate"];
  const accept = () => {
    onClose();
    onAccept();
  };
  return (
    <Dialog title={title} onClose={onClose}>
      <div className="stack">
        {impact.loss && (
          <>
            <p className="soft">A snapshot of your data is taken first. You can restore it from History.</p>
            <div className="weighed">
              <ImpactView impact={divide(impact).lost} />
            </div>
          </>
        )}
        {comparison.terms && (
          <>
            <AskedList capabilities={comparison.capabilities} />
            <p className="faint">You can revoke each in the app’s Permissions.</p>
          </>
        )}
        <DialogFoot onCancel={onClose} shortcut={null} look={impact.loss ? "danger" : "primary"} onClick={accept}>
          {verb}
        </DialogFoot>
      </div>
    </Dialog>
  );
}
