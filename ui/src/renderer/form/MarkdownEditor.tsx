// Writing Markdown, with a toolbar, shortcuts and a preview.

import { EditorView, keymap } from "@codemirror/view";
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
import { type KeyboardEvent, useEffect, useState } from "react";
import { Button, IconButton } from "../../kit/Button";
import { matches, spell } from "../../kit/shortcuts";
import { MARKDOWN, useWriting } from "../../kit/writing";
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

const EXTENSIONS = [
  keymap.of(
    TOOLS.flatMap(({ key, mark }) =>
      key ? [{ key: `Mod-${key}`, run: (view: EditorView) => apply(view, mark) }] : [],
    ),
  ),
  MARKDOWN,
  EditorView.theme({
    "&": { maxHeight: "50vh" },
    ".cm-scroller": { overflow: "auto", fontFamily: "inherit", lineHeight: "20px" },
    ".cm-content": { minHeight: "96px", padding: "8px 0" },
    ".cm-line": { padding: "0 9px" },
  }),
];

export function MarkdownEditor({ control, field, value, onChange }: InputProps & { value: string }) {
  const [previewing, setPreviewing] = useState(false);
  const [tool, setTool] = useState(0);
  const invalid = !!control["aria-invalid"];
  const attributes = {
    "aria-label": field.label,
    "aria-required": `${field.required}`,
    "aria-invalid": `${invalid}`,
    spellcheck: "true",
  };
  const { host, view, keepKeys } = useWriting({ value, onChange, extensions: EXTENSIONS, attributes });
  useEffect(() => {
    view.current?.dispatch({ selection: { anchor: view.current.state.doc.length } });
    // It loads after the cell's editor has looked for something to focus.
    if (host.current?.closest(".cell-editor")) view.current?.focus();
  }, [host, view]);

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
    keepKeys(event);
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
