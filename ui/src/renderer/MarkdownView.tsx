// Draws Markdown. HTML in it stays text, and an image is only named: nothing is fetched.

import ReactMarkdown, { type Components } from "react-markdown";
import gfm from "remark-gfm";
import { TaskBox } from "../kit/TaskBox";
import { PageLink } from "./controls";

const PLUGINS = [gfm];
const COMPONENTS: Components = {
  a: ({ href, children }) => (href && !href.startsWith("#") ? <PageLink to={href}>{children}</PageLink> : children),
  input: TaskBox,
  img: ({ src, alt }) => <span className="badge">Image: {alt || src}</span>,
};

const INLINE = ["strong", "em", "del", "code"];
const LONGEST_LINE = 400;

/** The beginning of the text, as one line for a table's cell. */
export function MarkdownLine({ text }: { text: string }) {
  return (
    <ReactMarkdown remarkPlugins={PLUGINS} allowedElements={INLINE} unwrapDisallowed>
      {text.slice(0, LONGEST_LINE)}
    </ReactMarkdown>
  );
}

export function MarkdownView({ text }: { text: string }) {
  return (
    <div className="markdown">
      <ReactMarkdown remarkPlugins={PLUGINS} components={COMPONENTS}>
        {text}
      </ReactMarkdown>
    </div>
  );
}
