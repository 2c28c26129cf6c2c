// Ratings, tags, links and pictures, as tables, records and cards show them.

import "./fields.css";
import { Star } from "lucide-react";
import { useEffect, useRef, useState } from "react";
import { PageLink } from "../controls";
import { splitTags } from "./typed";

export { Picture } from "./Picture";

/** An average fills part of a star. */
export function Stars({ value, most = 5 }: { value: number; most?: number }) {
  const halves = Math.round(value * 2) / 2;
  const label = `${Math.round(value * 10) / 10} out of ${most}`;
  return (
    <span className="stars" role="img" aria-label={label} title={label}>
      {upTo(most).map((star) => (
        <span
          key={star}
          className="star"
          data-fill={star <= halves ? "whole" : star - 0.5 === halves ? "half" : "none"}
        >
          <Star />
          {star - 0.5 === halves && <Star />}
        </span>
      ))}
    </span>
  );
}

export const upTo = (most: number) => Array.from({ length: most }, (_, at) => at + 1);

/** On one line, it counts those that do not fit. */
export function TagChips({ text, wrap }: { text: string; wrap?: boolean }) {
  const line = useRef<HTMLSpanElement>(null);
  const [hidden, setHidden] = useState(0);
  useEffect(() => {
    const box = line.current;
    if (!box || wrap || !text) return;
    const watcher = new ResizeObserver(() => {
      const { bottom } = box.getBoundingClientRect();
      const count = [...box.children].filter((chip) => chip.getBoundingClientRect().top >= bottom).length;
      // The count takes room of its own, and an observer may not resize what it watches within a frame.
      requestAnimationFrame(() => setHidden(count));
    });
    watcher.observe(box);
    return () => watcher.disconnect();
  }, [text, wrap]);
  return (
    <span className="chips" data-wrap={!!wrap} title={hidden > 0 ? text : undefined}>
      <span ref={line}>
        {splitTags(text).map((name) => (
          <span key={name} className="badge clip">
            {name}
          </span>
        ))}
      </span>
      {hidden > 0 && <small aria-hidden>+{hidden}</small>}
    </span>
  );
}

export function WebLink({ url, tabIndex }: { url: string; tabIndex?: number }) {
  return (
    <PageLink to={url} tabIndex={tabIndex} className="web-link">
      <span className="clip">{url.replace(/^(https?:\/\/(www\.)?|mailto:)|\/$/g, "")}</span>
    </PageLink>
  );
}
