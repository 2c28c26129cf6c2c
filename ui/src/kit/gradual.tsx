// A list that may be long is drawn a stretch at a time, as scrolling or Tab comes near its end.

import { useEffect, useEffectEvent } from "react";
import { useNear } from "./near";
import { useKept } from "./store";

const STRETCH = 48;

/** `end` goes after the items. What was drawn is kept under `name`, so that the place it was scrolled to is there again. */
export function useGradual<T>(name: string, items: T[], always?: T) {
  const [count, setCount] = useKept(`drawn ${name}`, STRETCH);
  const drawn = items.filter((item, index) => index < count || item === always);
  const drawMore = () => setCount(count + STRETCH);
  return { drawn, drawMore, end: drawn.length < items.length && <End key={count} onNear={drawMore} /> };
}

function End({ onNear }: { onNear: () => void }) {
  const [ref, isNear] = useNear("600px", "main, nav");
  const drawMore = useEffectEvent(onNear);
  useEffect(() => {
    if (isNear) drawMore();
  }, [isNear]);
  return <span ref={ref} className="gradual-end" />;
}
