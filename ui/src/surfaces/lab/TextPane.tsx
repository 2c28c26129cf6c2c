// One of an experiment's files, to edit.

import { EditorView, highlightActiveLine, lineNumbers, placeholder } from "@codemirror/view";
import { useEffect, useState } from "react";
import { MARKDOWN, useWriting } from "../../kit/writing";

const LOOK = [
  lineNumbers(),
  highlightActiveLine(),
  EditorView.theme({
    "&": { height: "100%" },
    ".cm-scroller": { overflow: "auto", font: "var(--small) / 20px var(--mono)", fontVariantLigatures: "none" },
    ".cm-content": { padding: "10px 0 24px" },
    ".cm-line": { padding: "0 14px 0 6px" },
    ".cm-gutters.cm-gutters": { border: "0", background: "none", color: "var(--text-faint)" },
    ".cm-lineNumbers .cm-gutterElement": { minWidth: "34px", padding: "0 6px 0 8px" },
    ".cm-activeLine.cm-activeLine": { background: "none" },
    "&.cm-focused .cm-activeLine.cm-activeLine": { background: "var(--hover)" },
    ".cm-placeholder": { color: "var(--text-faint)", fontFamily: "var(--sans)", fontSize: "13px" },
  }),
];

/** A wish for the focus. Each new one is obeyed once. */
export type Caret = { line: number };

type Props = {
  label: string;
  isMarkdown?: boolean;
  hint?: string;
  caret?: Caret;
  value: string;
  onChange: (text: string) => void;
};

export function TextPane({ label, isMarkdown, hint, caret, ...text }: Props) {
  const [extensions] = useState(() => [LOOK, isMarkdown ? MARKDOWN : [], hint ? placeholder(hint) : []]);
  const { host, view, keepKeys } = useWriting({ ...text, extensions, attributes: { "aria-label": label } });
  useEffect(() => {
    if (!caret || !view.current) return;
    const { doc } = view.current.state;
    const anchor = doc.line(Math.min(Math.max(caret.line, 1), doc.lines)).to;
    view.current.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { y: "center" }) });
    view.current.focus();
  }, [caret, view]);
  return <div ref={host} className="lab-text" role="none" onKeyDown={keepKeys} />;
}
