// Draws the host's tree. A file chooses only among these elements, and none of them has an address to load or follow.

import { ImageOff, Square, SquareCheck } from "lucide-react";
import { createContext, createElement, type ReactNode, use, useMemo } from "react";
import type { DocumentKind, DocumentNode, EntryId } from "../../api/bindings";
import { useCommand } from "../../api/hooks";
import { Picture } from "./Picture";

type Surroundings = {
  entry: EntryId;
  trail: number[];
  version: string;
  onFollow: (trail: number[]) => void;
  onJump: (anchor: string) => void;
};

const Around = createContext<(Surroundings & { onWeb: (url: string) => void }) | null>(null);

function useWeb() {
  const web = useCommand("open_link", { says: "Opened outside Whittle" });
  return (url: string) => web.mutate({ url });
}

export function WebLink({ url }: { url: string }) {
  const onWeb = useWeb();
  return <Pressed go={() => onWeb(url)}>{url}</Pressed>;
}

export function Tree({ nodes, ...around }: Surroundings & { nodes: DocumentNode[] }) {
  const onWeb = useWeb();
  const drawn = useMemo(() => draw(nodes, false), [nodes]);
  return <Around value={{ ...around, onWeb }}>{drawn}</Around>;
}

const BARE = {
  row: "tr",
  strong: "strong",
  emphasis: "em",
  struck: "s",
  mono: "code",
  below: "sub",
  above: "sup",
} as const;

function draw(nodes: DocumentNode[], inLink: boolean): ReactNode[] {
  return nodes.map((node, key) => {
    if (typeof node === "string") return node;
    const [kind, inner] = node;
    const children = draw(inner, inLink || kind.is === "web" || kind.is === "link" || kind.is === "jump");
    const as = (tag: string, props: object = {}) => createElement(tag, { key, ...props }, children);
    switch (kind.is) {
      case "heading":
        // The window's own headings come first.
        return as(`h${Math.min(kind.level + 1, 6)}`, { dir: "auto", "data-level": kind.level });
      case "paragraph":
        return as("p", { dir: "auto" });
      case "verse":
      case "caption":
        return as("p", { dir: "auto", className: kind.is });
      case "notice":
        return createElement("p", { key, className: "faint" }, kind.words);
      case "quote":
        return as("blockquote");
      case "list":
        return kind.start === null ? as("ul") : as("ol", { start: kind.start });
      case "item":
        return as("li");
      case "table":
        return createElement("div", { key, className: "wide" }, <table>{as("tbody")}</table>);
      case "cell":
        return as(kind.head ? "th" : "td", { colSpan: kind.columns, rowSpan: kind.rows, "data-align": kind.align });
      case "code":
        return as("pre");
      case "line":
        return as("div", { className: "numbered", "data-line": kind.number, "data-anchor": `l${kind.number}` });
      case "page":
        return createElement(
          "p",
          { key, className: "leaf", "data-anchor": `page${kind.number}` },
          `Page ${kind.number}`,
        );
      case "rule":
      case "break":
        return createElement(kind.is === "rule" ? "hr" : "br", { key });
      case "task": {
        const named = { key, className: "tick", role: "img", "aria-label": kind.done ? "Done" : "To do" };
        return createElement(kind.done ? SquareCheck : Square, named);
      }
      case "highlight":
        return as("span", { className: "highlight" });
      case "token":
        return as("span", { "data-token": kind.role });
      case "anchor":
        return as("span", { "data-anchor": kind.name });
      case "match":
        return as("mark", { "data-match": kind.number });
      case "jump":
      case "web":
      case "link":
        return createElement(Link, { key, to: kind }, children);
      case "picture":
        return createElement(OwnPicture, { key, ...kind, inLink });
      case "remote":
        return createElement(Remote, { key, ...kind });
      default:
        return as(BARE[kind.is]);
    }
  });
}

type Of<Is extends DocumentKind["is"]> = Extract<DocumentKind, { is: Is }>;

function Link({ to, children }: { to: Of<"jump" | "web" | "link">; children?: ReactNode }) {
  const around = use(Around);
  const go = () => {
    if (to.is === "web") around?.onWeb(to.url);
    else if (to.is === "jump") around?.onJump(to.anchor);
    else around?.onFollow([...around.trail, to.reference]);
  };
  return (
    <Pressed go={go} title={to.is === "web" ? to.url : undefined}>
      {children}
    </Pressed>
  );
}

/** It is no `<a href>`, so no click, drag or menu can take the window anywhere. */
function Pressed({ go, title, children }: { go: () => void; title?: string; children?: ReactNode }) {
  return (
    <span role="link" tabIndex={0} title={title} onClick={go} onKeyDown={(event) => event.key === "Enter" && go()}>
      {children}
    </span>
  );
}

function OwnPicture({ reference, alt, width, inLink }: Of<"picture"> & { inLink: boolean }) {
  const around = use(Around);
  if (!around) return null;
  const trail = [...around.trail, reference];
  const picture = <Picture entry={around.entry} trail={trail} version={around.version} alt={alt} width={width} />;
  if (inLink) return picture;
  return (
    <button
      type="button"
      className="enlarge"
      aria-label={`Open ${alt || "the picture"}`}
      onClick={() => around.onFollow(trail)}
    >
      {picture}
    </button>
  );
}

function Remote({ alt, host }: Of<"remote">) {
  return (
    <span className="reader-absent" title={`Not loaded: the reader fetches nothing from ${host || "elsewhere"}`}>
      <ImageOff />
      {alt || host}
    </span>
  );
}
