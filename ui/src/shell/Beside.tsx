// The right of the window. Ask and the engineer take turns there, and Ask comes back once the engineer has gone.

import { lazily } from "../kit/lazily";
import { useStore } from "../kit/store";
import { BesideEdge } from "./BesideEdge";
import { askShown, engineerShown } from "./panels";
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
  if (!shown) return null;
  return (
    <>
      <BesideEdge />
      {shown === "ask" ? <AskPanel /> : "app" in place && <Engineer key={place.app} place={place} />}
    </>
  );
}
