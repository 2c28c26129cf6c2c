// Whether an element has come near the screen, so that what it shows is fetched only then.

import { useEffect, useRef, useState } from "react";

/** It stays true. `margin` is how near, to the edge of `scroller` or else of the window. */
export function useNear(margin: string, scroller?: string) {
  const ref = useRef<HTMLSpanElement>(null);
  const [isNear, setNear] = useState(false);
  useEffect(() => {
    if (!ref.current) return;
    const watcher = new IntersectionObserver((seen) => seen.some((each) => each.isIntersecting) && setNear(true), {
      root: scroller ? ref.current.closest(scroller) : null,
      rootMargin: margin,
    });
    watcher.observe(ref.current);
    return () => watcher.disconnect();
  }, [margin, scroller]);
  return [ref, isNear] as const;
}
