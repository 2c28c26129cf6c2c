// The edge of the panel on the right, which is dragged to resize it.

import type { KeyboardEvent, PointerEvent } from "react";
import { useStore } from "../kit/store";
import { besideWidth as width } from "./panels";

const NARROWEST = 290;
const WIDEST = 760;
const STEP = 24;

export function BesideEdge() {
  const chosen = useStore(width);
  const panel = () => document.querySelector(".beside")?.getBoundingClientRect();
  const resize = (to: number) => width.set(Math.round(Math.min(Math.max(to, NARROWEST), WIDEST)));
  const drag = ({ currentTarget, pointerId, clientX }: PointerEvent) => {
    if (currentTarget.hasPointerCapture(pointerId)) resize((panel()?.right ?? 0) - clientX - 4);
  };
  const step = (event: KeyboardEvent) => {
    const by = { ArrowLeft: STEP, ArrowRight: -STEP }[event.key];
    if (!by) return;
    event.preventDefault();
    resize((panel()?.width ?? 0) + by);
  };
  return (
    <div
      className="beside-edge"
      role="separator"
      tabIndex={0}
      aria-label="Width of the panel"
      aria-orientation="vertical"
      aria-valuemin={NARROWEST}
      aria-valuemax={WIDEST}
      aria-valuenow={chosen ?? Math.round(Math.min(Math.max(innerWidth * 0.3, NARROWEST), 420))}
      onPointerDown={(event) => {
        event.preventDefault();
        event.currentTarget.setPointerCapture(event.pointerId);
      }}
      onPointerMove={drag}
      onKeyDown={step}
      onDoubleClick={() => width.set(null)}
    />
  );
}
