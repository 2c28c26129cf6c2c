// Makes a drawing lead somewhere: a click or Enter follows the link of the hint that is showing.

import type { ReactNode, SyntheticEvent } from "react";
import { go, pageOf } from "../../shell/navigation";
import { usePage } from "../page";

export function useFollow() {
  const { target } = usePage();
  return (link: string | null | undefined) => link && go(pageOf(target, link));
}

export function Leading({ children }: { children: ReactNode }) {
  const follow = useFollow();
  const followHint = (event: SyntheticEvent) => {
    const hint = event.currentTarget.querySelector<HTMLElement>(".hint[data-link]");
    if (hint && getComputedStyle(hint).visibility === "visible") follow(hint.dataset.link);
  };
  return (
    // biome-ignore lint/a11y/useKeyWithClickEvents: Enter is captured, before the drawing hides its hint
    // biome-ignore lint/a11y/noStaticElementInteractions: the drawing inside takes the focus
    <div
      className="leading"
      // Focus would bring up the first point's hint, and a click beside the drawing would then follow it.
      onMouseDown={(event) => event.preventDefault()}
      onClick={followHint}
      onKeyDownCapture={(event) => event.key === "Enter" && followHint(event)}
    >
      {children}
    </div>
  );
}
