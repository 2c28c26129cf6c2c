// Follows a table's size and scroll position, which is kept for a later visit.

import { useLayoutEffect, useRef, useState } from "react";
import { usePageState } from "../page";
import { bodyHeight, ROW_HEIGHT, scrollToShow, spanAt } from "./scroll";

/** `fixedRows` are the headings and the totals. The position holds only for one `order` of the lines. */
export function useViewport(table: string, order: string, total: number, fixedRows: number) {
  const ref = useRef<HTMLDivElement>(null);
  const [kept, keep] = usePageState(`scroll ${table}`, { order, top: 0 });
  const scrollTop = kept.order === order ? kept.top : 0;
  const [height, setHeight] = useState(0);
  const [width, setWidth] = useState(Infinity);
  // The element leads, except where its lines are new to it.
  useLayoutEffect(() => {
    const grid = ref.current as HTMLDivElement;
    const measure = () => {
      setHeight(grid.clientHeight);
      setWidth(grid.clientWidth);
    };
    grid.scrollTop = scrollTop;
    measure();
    const observer = new ResizeObserver(measure);
    observer.observe(grid);
    return () => observer.disconnect();
  }, [order, total]);

  const view = Math.max(0, Math.min(height - fixedRows * ROW_HEIGHT, bodyHeight(total)));
  const extent = { total, view };
  const onScroll = () => keep({ order, top: ref.current?.scrollTop ?? 0 });
  return {
    ref,
    view,
    width,
    span: spanAt(extent, scrollTop),
    pageLines: Math.max(1, Math.floor(view / ROW_HEIGHT)),
    onScroll,
    show(line: number) {
      if (ref.current) ref.current.scrollTop = scrollToShow(extent, ref.current.scrollTop, line);
      onScroll();
    },
  };
}
