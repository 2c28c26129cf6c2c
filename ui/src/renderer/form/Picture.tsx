// An attached picture. The host sends it at the size needed, and only once it is near the screen.

import "./fields.css";
import { useQuery } from "@tanstack/react-query";
import { Download, Image, ImageOff, X } from "lucide-react";
import { useState } from "react";
import { createPortal } from "react-dom";
import type { PictureSize } from "../../api/bindings";
import { command } from "../../api/command";
import { IconButton } from "../../kit/Button";
import { Dialog } from "../../kit/Dialog";
import { useNear } from "../../kit/near";
import type { Target } from "../../shell/navigation";
import { useSaveFile } from "../controls";
import { usePage } from "../page";
import { fileName } from "./typed";

const lanes: Promise<unknown>[] = [Promise.resolve(), Promise.resolve()];

/** Thumbnails wait their turn here, where those scrolled past can be dropped, and not on the host's threads. */
function pictureQuery(target: Target, value: string, size: PictureSize) {
  const fetch = () => command("picture", { ...target, value, size });
  return {
    queryKey: ["picture", { ...target, value, size }],
    gcTime: size === "large" ? 0 : 60_000,
    queryFn: ({ signal }: { signal: AbortSignal }) => {
      if (size === "large") return fetch();
      const answer = Promise.resolve(lanes.shift()).then(() => (signal.aborted ? "" : fetch()));
      lanes.push(answer.catch(() => {}));
      return answer;
    },
  };
}

type Props = { value: string; size: "small" | "card"; zoom?: boolean; tabIndex?: number; alt?: string };

export function Picture({ value, size, zoom, tabIndex, alt = fileName(value) }: Props) {
  const { target, onPaper } = usePage();
  const [ref, near] = useNear("400px");
  const [open, setOpen] = useState(false);
  const { data, error } = useQuery({ ...pictureQuery(target, value, size), enabled: (near || !!onPaper) && !!value });
  const picture = data && <img src={data} alt={alt} draggable={false} decoding="async" />;
  return (
    <span ref={ref} className={`picture ${size}-size`} title={error?.message}>
      {picture && zoom && !onPaper ? (
        <button type="button" aria-label={`View ${alt}`} tabIndex={tabIndex} onClick={() => setOpen(true)}>
          {picture}
        </button>
      ) : (
        picture || (error ? <ImageOff role="img" aria-hidden={false} aria-label={error.message} /> : <Image />)
      )}
      {open && createPortal(<LargeView value={value} onClose={() => setOpen(false)} />, document.body)}
    </span>
  );
}

function LargeView({ value, onClose }: { value: string; onClose: () => void }) {
  const { target } = usePage();
  const save = useSaveFile();
  const card = useQuery(pictureQuery(target, value, "card"));
  const large = useQuery(pictureQuery(target, value, "large"));
  const name = fileName(value);
  const stop = (event: { stopPropagation: () => void }) => event.stopPropagation();
  return (
    // The row or card that holds the thumbnail has its own use for clicks and keys.
    <div className="large-view" role="none" onClick={stop} onKeyDown={stop} onPointerDown={stop} onDoubleClick={stop}>
      <Dialog title={name} onClose={onClose} bare>
        <header className="line">
          <span className="grow clip">{name}</span>
          <IconButton label="Save a copy" icon={Download} onClick={() => save(value)} />
          <IconButton label="Close" icon={X} onClick={onClose} />
        </header>
        <img src={large.data ?? card.data} alt={name} />
      </Dialog>
    </div>
  );
}
