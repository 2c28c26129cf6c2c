// The right of the window. Ask and the engineer take turns there, and Ask comes back once the engineer has gone.

import { useLayoutEffect } from "react";
import { lazily } from "../kit/lazily";
import { useStore } from "../kit/store";
import { askShown, besideWidth, engineerShown } from "./panels";
import type { Place } from "./place";

const ROOM = <aside className="beside" />;
export const AskPanel = lazily(async () => (await import("../surfaces/ask/AskPanel")).AskPanel, ROOM);
const Engineer = lazily(async () => (await import("../surfaces/change/Engineer")).Engineer, ROOM);

export function useBeside(place: Place): "engineer" | "ask" | null {
  const [engineer, ask] = [useStore(engineerShown), useStore(askShown)];
  if (engineer && "app" in place) return "engineer";
  return ask && place.at !== "ask" ? "ask" : null;
}

export function Beside({ place }: { place: Place }) {
  const shown = useBeside(place);
  const width = useStore(besideWidth);
  useLayoutEffect(() => document.documentElement.style.setProperty("--beside", width ? `${width}px` : null), [width]);
  if (shown === "ask") return <AskPanel />;
  return shown && "app" in place && <Engineer key={place.app} place={place} />;
}
