// An app's card, which is one of its pages. Until it is there, and if it is slow or fails, nothing is drawn.

import "./card.css";
import { useQuery } from "@tanstack/react-query";
import { useEffect, useRef, useState } from "react";
import type { Node } from "../../api/bindings";
import { ask } from "../../api/hooks";
import { PageView } from "../../renderer/PageView";

/** How long figures that have gone stale may stay while the new ones are worked out. */
const PATIENCE_MS = 1500;

export function CardPage({ app, path }: { app: string; path: string }) {
  const ref = useRef<HTMLDivElement>(null);
  // Asking opens the app, so a card that is out of sight does not.
  const [inSight, setInSight] = useState(false);
  useEffect(() => {
    const watcher = new IntersectionObserver((seen) => setInSight(!!seen.at(-1)?.isIntersecting));
    if (ref.current?.parentElement) watcher.observe(ref.current.parentElement);
    return () => watcher.disconnect();
  }, []);
  const target = { app, stage: "live" } as const;
  const { data, error, isFetching } = useQuery({ ...ask("page", { ...target, path }), enabled: inSight });
  const [slow, setSlow] = useState(false);
  useEffect(() => {
    if (!isFetching) return setSlow(false);
    const timer = setTimeout(() => setSlow(true), PATIENCE_MS);
    return () => clearTimeout(timer);
  }, [isFetching]);
  return (
    <div ref={ref} className="card-page">
      {data && !error && !slow && data.children.length > 0 && (
        <PageView target={target} path={path} page={{ ...data, children: data.children.map(brief) }} />
      )}
    </div>
  );
}

/** A list has no room here for its record beside it, so its rows open as cards do. */
function brief(node: Node): Node {
  if (node.type === "list") return { ...node, type: "cards" };
  return "children" in node ? { ...node, children: node.children.map(brief) } : node;
}
