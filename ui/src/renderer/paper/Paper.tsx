// The page as it will be on paper, with the ways to print it and to save it.

import "./paper.css";
import { useIsFetching, useMutation } from "@tanstack/react-query";
import { FileCode, FileDown, Printer, X } from "lucide-react";
import { useEffect, useLayoutEffect, useRef, useState } from "react";
import { createPortal } from "react-dom";
import type { Node, Page } from "../../api/bindings";
import { command } from "../../api/command";
import { useAnswer } from "../../api/hooks";
import { Button, IconButton } from "../../kit/Button";
import { Answered } from "../../kit/states";
import { toast } from "../../kit/toast";
import type { Target } from "../../shell/navigation";
import { Nodes } from "../Nodes";
import { PageContext } from "../page";
import { keysOf } from "../tree";
import { printable } from "./printable";
import { applyPrintRules, standalone, watchStyles } from "./standalone";

type Props = { target: Target; path: string; onClose: () => void };

export function Paper(props: Props) {
  const query = useAnswer("page", { app: props.target.app, stage: props.target.stage, path: props.path });
  const view = useRef<HTMLDivElement>(null);
  // Not a modal dialog, of which only the first sheet would print.
  useLayoutEffect(() => {
    const [root, focused] = [document.getElementById("root") as HTMLElement, document.activeElement as HTMLElement];
    root.inert = true;
    view.current?.focus();
    return () => {
      root.inert = false;
      focused.focus();
    };
  }, []);
  return createPortal(
    <div
      ref={view}
      className="paper-view"
      role="dialog"
      aria-modal
      aria-label="Print or save this page"
      tabIndex={-1}
      onKeyDown={(event) => event.key === "Escape" && props.onClose()}
    >
      <Answered query={query}>{(page) => <Sheet page={page} {...props} />}</Answered>
    </div>,
    document.body,
  );
}

function Sheet({ page, target, path, onClose }: Props & { page: Page }) {
  const sheet = useRef<HTMLElement>(null);
  const desk = useRef<HTMLElement>(null);
  useEffect(() => desk.current?.focus(), []);
  const [leftOut, setLeftOut] = useState<string[]>([]);
  const loading = useIsFetching() > 0;
  // A component's styles may come after it is first drawn.
  const [sheets, setSheets] = useState(0);
  useEffect(() => watchStyles(setSheets), []);
  useLayoutEffect(applyPrintRules, [sheets]);

  const [first, ...rest] = printable(page.children);
  const heading = page.ofRow && first?.type === "text" && first.large ? first.text : undefined;
  const [title, nodes] = [heading ?? page.title, heading || !first ? rest : [first, ...rest]];
  const keys = keysOf(nodes);
  const send = useMutation({
    mutationFn: async (as: "paper" | "pdf" | "html") => {
      const html = standalone(sheet.current as HTMLElement, title, page.locale);
      return as === "paper" ? command("print", { html }) : command(`${as}_save`, { title, html });
    },
    onSuccess: (saved) => {
      if (!saved) return;
      onClose();
      toast("ok", `Saved as ${saved}`);
    },
  });
  const way = (as: "paper" | "pdf" | "html") => ({
    busy: send.isPending && send.variables === as,
    disabled: loading || (send.isPending && send.variables !== as),
    onClick: () => send.mutate(as),
  });
  const { currency, locale, weekStart } = page;

  return (
    <>
      <header className="line paper-tools">
        <IconButton label="Close" icon={X} onClick={onClose} />
        <p className={send.error ? "grow field-failure" : "grow soft clip"} role="status">
          {send.error?.message ?? (nodes.length > 1 && "Untick a part to leave it out.")}
        </p>
        <Button icon={FileCode} {...way("html")}>
          Save as HTML
        </Button>
        <Button icon={FileDown} {...way("pdf")}>
          Save as PDF
        </Button>
        <Button look="primary" icon={Printer} shortcut="mod+p" {...way("paper")}>
          Print
        </Button>
      </header>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it is scrolled by keyboard */}
      <section ref={desk} className="paper-desk" aria-label="Preview" tabIndex={0}>
        <article ref={sheet} className="paper">
          <h1>{title}</h1>
          <PageContext
            value={{ target, path, currency, locale, weekStart, perform: () => {}, running: undefined, onPaper: true }}
          >
            {nodes.map((node, at) => {
              const key = keys[at] as string;
              const isOut = leftOut.includes(key);
              return (
                <div key={key} className={isOut ? "paper-part left-out" : "paper-part"}>
                  {nodes.length > 1 && (
                    <input
                      type="checkbox"
                      className="paper-tick"
                      aria-label={`Include ${nameOf(node) ?? `part ${at + 1}`}`}
                      checked={!isOut}
                      onChange={() => setLeftOut(isOut ? leftOut.filter((out) => out !== key) : [...leftOut, key])}
                    />
                  )}
                  <div inert>
                    <Nodes nodes={[node]} />
                  </div>
                </div>
              );
            })}
          </PageContext>
        </article>
      </section>
    </>
  );
}

function nameOf(node: Node): string | undefined {
  return ("title" in node && node.title) || ("label" in node && node.label) || undefined;
}
