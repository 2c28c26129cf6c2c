// A list that may be long is drawn a stretch at a time, as scrolling or Tab comes near its end.

import { type HTMLAttributes, type ReactElement, useEffect, useEffectEvent } from "react";
import { useNear } from "./near";
import { useKept } from "./store";

const STRETCH = 30;

/** `end` goes after the items. What was drawn is kept under `name`, so that the place it was scrolled to is there again. */
export function useGradual<T>(name: string, items: T[], always?: T) {
  const [count, setCount] = useKept(`drawn ${name}`, STRETCH);
  const drawn = items.filter((item, index) => index < count || item === always);
  const drawMore = () => setCount(count + STRETCH);
  return { drawn, drawMore, end: drawn.length < items.length && <End key={count} onNear={drawMore} /> };
}

type RowsProps = Omit<HTMLAttributes<HTMLElement>, "children"> & {
  name: string;
  as?: "ul" | "div";
  /** The key of a row that is drawn wherever it comes. */
  always?: string;
  children: ReactElement[];
};

/** A card of rows. */
export function GradualRows({ name, as: List = "ul", always, children, className = "", ...rest }: RowsProps) {
  const { drawn, end } = useGradual(
    name,
    children,
    children.find(({ key }) => key === always),
  );
  return (
    <>
      <List className={`card rows ${className}`} {...rest}>
        {drawn}
      </List>
      {end}
    </>
  );
}

function End({ onNear }: { onNear: () => void }) {
  const [ref, isNear] = useNear("600px", "main, nav");
  const drawMore = useEffectEvent(onNear);
  useEffect(() => {
    if (isNear) drawMore();
  }, [isNear]);
  return <span ref={ref} className="gradual-end" />;
}
