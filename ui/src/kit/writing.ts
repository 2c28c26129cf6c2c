// CodeMirror as a controlled text box.

import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { markdownKeymap, markdownLanguage } from "@codemirror/lang-markdown";
import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { Annotation, Compartment, type Extension, Transaction } from "@codemirror/state";
import { EditorView, keymap } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { type KeyboardEvent, useEffect, useEffectEvent, useRef } from "react";

export const MARKDOWN = [
  markdownLanguage,
  keymap.of(markdownKeymap),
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
];

const BASICS = [
  history(),
  EditorView.lineWrapping,
  // These two belong to the form and its dialog.
  keymap.of([...historyKeymap, ...defaultKeymap.filter(({ key }) => key !== "Mod-Enter" && key !== "Escape")]),
  EditorView.theme({ "&.cm-focused": { outline: "0" }, ".cm-content": { caretColor: "var(--text) !important" } }),
];

const fromOutside = Annotation.define<boolean>();
const naming = new Compartment();

type Props = {
  value: string;
  onChange: (value: string) => void;
  /** The same for as long as the editor is shown. */
  extensions: Extension;
  /** Of the text box itself, such as its `aria-label`. */
  attributes: Record<string, string>;
};

/** `host` is for the element that holds the editor, and `keepKeys` for its `onKeyDown` or an ancestor's. */
export function useWriting({ value, onChange, extensions, attributes }: Props) {
  const host = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(null);
  const onEdit = useEffectEvent(onChange);
  const present = useEffectEvent(() => value);
  useEffect(() => {
    if (!host.current) return;
    // In a shadow root CodeMirror adopts a style sheet. Elsewhere it adds a <style>, which the window's policy forbids.
    const root = host.current.shadowRoot ?? host.current.attachShadow({ mode: "open", delegatesFocus: true });
    const listener = EditorView.updateListener.of(({ docChanged, transactions, state }) => {
      if (docChanged && !transactions.some((each) => each.annotation(fromOutside))) onEdit(state.doc.toString());
    });
    const all = [extensions, BASICS, naming.of([]), listener];
    const made = new EditorView({ parent: root, root, doc: present(), extensions: all });
    view.current = made;
    return () => made.destroy();
  }, [extensions]);
  useEffect(() => {
    const [doc, text] = [view.current?.state.doc, view.current?.state.toText(value)];
    if (!doc || !text || doc.eq(text)) return;
    view.current?.dispatch({
      changes: { from: 0, to: doc.length, insert: text },
      selection: { anchor: text.length },
      annotations: [fromOutside.of(true), Transaction.addToHistory.of(false)],
    });
  }, [value]);
  const named = JSON.stringify(attributes);
  useEffect(() => {
    view.current?.dispatch({ effects: naming.reconfigure(EditorView.contentAttributes.of(JSON.parse(named))) });
  }, [named]);

  // From outside its shadow root this is no text field, so a page's one-key shortcuts would take the typing.
  const keepKeys = (event: KeyboardEvent) => {
    const isTyping = event.target === host.current && !event.ctrlKey && !event.metaKey;
    if (isTyping && event.key !== "Escape" && event.key !== "Tab") event.stopPropagation();
  };
  return { host, view, keepKeys };
}
