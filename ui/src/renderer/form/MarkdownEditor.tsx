// Writing Markdown, with a toolbar, shortcuts and a preview.

import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { markdownKeymap, markdownLanguage } from "@codemirror/lang-markdown";
import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { Annotation, Compartment, Transaction } from "@codemirror/state";
import { EditorView, keymap } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import {
  Bold,
  Code,
  Eye,
  Heading,
  Italic,
  Link,
  List,
  ListChecks,
  ListOrdered,
  type LucideIcon,
  TextQuote,
} from "lucide-react";
import { type KeyboardEvent, useEffect, useEffectEvent, useRef, useState } from "react";
import { Button, IconButton } from "../../kit/Button";
import { matches, spell } from "../../kit/shortcuts";
import { Markdown } from "../Markdown";
import type { InputProps } from "./FieldInput";
import { around, before, link, type Mark } from "./marks";

const TOOLS: { label: string; icon: LucideIcon; mark: Mark; key?: string }[] = [
  { label: "Heading", icon: Heading, mark: before("## ") },
  { label: "Bold", icon: Bold, mark: around("**"), key: "b" },
  { label: "Italic", icon: Italic, mark: around("_"), key: "i" },
  { label: "Code", icon: Code, mark: around("`"), key: "e" },
  { label: "Link", icon: Link, mark: link, key: "k" },
  { label: "Bulleted list", icon: List, mark: before("- ") },
  { label: "Numbered list", icon: ListOrdered, mark: before("1. ") },
  { label: "Checklist", icon: ListChecks, mark: before("- [ ] ") },
  { label: "Quote", icon: TextQuote, mark: before("> ") },
];
const PREVIEW = "mod+shift+p";

function apply(view: EditorView, mark: Mark) {
  view.dispatch(mark(view.state), { scrollIntoView: true, userEvent: "input" });
  view.focus();
  return true;
}

const fromOutside = Annotation.define<boolean>();
const naming = new Compartment();
const EXTENSIONS = [
  markdownLanguage,
  history(),
  EditorView.lineWrapping,
  keymap.of([
    ...TOOLS.flatMap(({ key, mark }) =>
      key ? [{ key: `Mod-${key}`, run: (view: EditorView) => apply(view, mark) }] : [],
    ),
    ...markdownKeymap,
    ...historyKeymap,
    // These two belong to the form and its dialog.
    ...defaultKeymap.filter(({ key }) => key !== "Mod-Enter" && key !== "Escape"),
  ]),
  syntaxHighlighting(
    HighlightStyle.define([
      { tag: tags.heading, fontWeight: "650" },
      { tag: tags.strong, fontWeight: "650" },
      { tag: tags.emphasis, fontStyle: "italic" },
      { tag: tags.strikethrough, textDecoration: "line-through" },
      { tag: tags.monospace, fontFamily: "var(--mono)", fontSize: "var(--small)" },
      { tag: tags.link, color: "var(--accent)" },
      { tag: tags.quote, color: "var(--text-soft)" },
      { tag: [tags.processingInstruction, tags.url, tags.atom], color: "var(--text-faint)", fontWeight: "400" },
    ]),
  ),
  EditorView.theme({
    "&": { maxHeight: "50vh" },
    "&.cm-focused": { outline: "0" },
    ".cm-scroller": { overflow: "auto", fontFamily: "inherit", lineHeight: "20px" },
    ".cm-content": { minHeight: "96px", padding: "8px 0", caretColor: "var(--text) !important" },
    ".cm-line": { padding: "0 9px" },
  }),
];

export function MarkdownEditor({ control, field, value, onChange }: InputProps & { value: string }) {
  const host = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(null);
  const [previewing, setPreviewing] = useState(false);
  const [tool, setTool] = useState(0);
  const onEdit = useEffectEvent(onChange);
  useEffect(() => {
    if (!host.current) return;
    // In a shadow root CodeMirror adopts a style sheet. Elsewhere it adds a <style>, which the window's policy forbids.
    const root = host.current.shadowRoot ?? host.current.attachShadow({ mode: "open", delegatesFocus: true });
    const listener = EditorView.updateListener.of(({ docChanged, transactions, state }) => {
      if (docChanged && !transactions.some((each) => each.annotation(fromOutside))) onEdit(state.doc.toString());
    });
    const made = new EditorView({ parent: root, root, extensions: [EXTENSIONS, naming.of([]), listener] });
    view.current = made;
    // It loads after the cell's editor has looked for something to focus.
    if (host.current.closest(".cell-editor")) made.focus();
    return () => made.destroy();
  }, []);
  useEffect(() => {
    const [doc, text] = [view.current?.state.doc, view.current?.state.toText(value)];
    if (!doc || !text || doc.eq(text)) return;
    view.current?.dispatch({
      changes: { from: 0, to: doc.length, insert: text },
      selection: { anchor: text.length },
      annotations: [fromOutside.of(true), Transaction.addToHistory.of(false)],
    });
  }, [value]);
  const invalid = !!control["aria-invalid"];
  useEffect(() => {
    const about = { "aria-label": field.label, "aria-required": `${field.required}`, "aria-invalid": `${invalid}` };
    view.current?.dispatch({
      effects: naming.reconfigure(EditorView.contentAttributes.of({ ...about, spellcheck: "true" })),
    });
  }, [field.label, field.required, invalid]);

  const togglePreview = (box: HTMLElement | null) => {
    setPreviewing(!previewing);
    if (previewing) requestAnimationFrame(() => view.current?.focus());
    else box?.querySelector<HTMLElement>("[aria-pressed]")?.focus();
  };
  const onKeyDown = (event: KeyboardEvent<HTMLElement>) => {
    if (matches(PREVIEW, event)) {
      event.preventDefault();
      togglePreview(event.currentTarget);
    }
    // From outside its shadow root this is no text field, so a page's one-key shortcuts would take the typing.
    const isTyping = event.target === host.current && !event.ctrlKey && !event.metaKey;
    if (isTyping && event.key !== "Escape" && event.key !== "Tab") event.stopPropagation();
  };
  const onToolKey = (event: KeyboardEvent<HTMLElement>) => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    const buttons = [...event.currentTarget.querySelectorAll("button")];
    if (step) buttons.at((tool + step) % buttons.length)?.focus();
  };
  const roving = (at: number) => ({
    tabIndex: at === (previewing ? TOOLS.length : tool) ? 0 : -1,
    onFocus: () => setTool(at),
  });
  return (
    <div className="input markdown-editor" role="none" data-invalid={invalid} onKeyDown={onKeyDown}>
      <div className="line" role="toolbar" aria-label={`Format ${field.label}`} onKeyDown={onToolKey}>
        {TOOLS.map(({ label, icon, mark, key }, at) => (
          <IconButton
            key={label}
            label={label}
            icon={icon}
            title={key ? `${label} (${spell(`mod+${key}`)})` : label}
            disabled={previewing}
            {...roving(at)}
            onClick={() => view.current && apply(view.current, mark)}
          />
        ))}
        <Button
          look="quiet"
          icon={Eye}
          title={`Preview (${spell(PREVIEW)})`}
          aria-pressed={previewing}
          {...roving(TOOLS.length)}
          onClick={() => togglePreview(null)}
        >
          Preview
        </Button>
      </div>
      <div ref={host} id={control.id} className="writing" aria-invalid={invalid} hidden={previewing} />
      {previewing && (
        <div className="previewing">
          {value.trim() ? <Markdown text={value} /> : <p className="faint">Nothing to preview yet.</p>}
        </div>
      )}
    </div>
  );
}
