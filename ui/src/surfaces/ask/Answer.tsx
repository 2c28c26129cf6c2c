// A model's words as Markdown. HTML stays text, an image is only named, and a link shows where it goes.

import "./answer.css";
import { ArrowUpRight, Copy, ImageOff } from "lucide-react";
import { memo, type ReactNode, useRef } from "react";
import ReactMarkdown, { type Components } from "react-markdown";
import gfm from "remark-gfm";
import { useCommand } from "../../api/hooks";
import { IconButton } from "../../kit/Button";
import { copy } from "../../kit/copy";
import { SCROLLS } from "../../kit/focusing";
import { TaskBox } from "../../kit/TaskBox";
import { blocks } from "./blocks";

const PLUGINS = [gfm];
const COMPONENTS: Components = {
  a: ({ href = "", children, ...rest }) => !("data-footnote-backref" in rest) && <Link to={href}>{children}</Link>,
  // Its headings come under the window's own.
  h1: "h3",
  h2: "h3",
  h3: Minor,
  h4: Minor,
  h5: Minor,
  h6: Minor,
  input: TaskBox,
  img: ({ alt }) => (
    <span className="badge" title="Images in answers are never fetched.">
      <ImageOff /> {alt || "Image"}
    </span>
  ),
  pre: ({ children }) => <Code>{children}</Code>,
  table: ({ children }) => (
    <div className="answer-table" {...SCROLLS}>
      <table>{children}</table>
    </div>
  ),
};

export function Answer({ text, growing }: { text: string; growing?: boolean }) {
  return (
    <div className="answer" aria-busy={growing}>
      {(growing ? blocks(text) : [text]).map((block, index) => (
        <Block key={index} text={block} />
      ))}
    </div>
  );
}

const Block = memo(({ text }: { text: string }) => (
  <ReactMarkdown remarkPlugins={PLUGINS} components={COMPONENTS}>
    {text}
  </ReactMarkdown>
));

function Minor({ children }: { children?: ReactNode }) {
  return <h3 className="minor">{children}</h3>;
}

function Code({ children }: { children: ReactNode }) {
  const ref = useRef<HTMLPreElement>(null);
  return (
    <div className="answer-code">
      <pre ref={ref}>{children}</pre>
      <IconButton label="Copy the code" icon={Copy} onClick={() => copy(ref.current?.textContent?.trimEnd() ?? "")} />
    </div>
  );
}

/** The host of a web address or the mailbox of a mail one, as the browser would read it. Nothing else is a link. */
function destination(to: string): string | null {
  if (!URL.canParse(to)) return null;
  const { protocol, host, pathname } = new URL(to);
  return protocol === "mailto:" ? pathname : /^https?:$/.test(protocol) ? host : null;
}

function Link({ to, children }: { to: string; children: ReactNode }) {
  const open = useCommand("open_link", { says: "Opened outside Whittle" });
  const site = destination(to);
  if (!site) return children;
  const spelledOut = typeof children === "string" && [site, `http://${site}`, `https://${site}`].includes(children);
  // With no href, the webview has no way to follow it or look it up: only the host opens it, on a click.
  return (
    <span
      role="link"
      tabIndex={0}
      className="link answer-link"
      title={to}
      onClick={() => open.mutate({ url: to })}
      onKeyDown={({ key }) => key === "Enter" && open.mutate({ url: to })}
    >
      {children}
      {!spelledOut && <bdi className="faint"> {site}</bdi>}
      <ArrowUpRight />
    </span>
  );
}
