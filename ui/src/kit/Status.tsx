// The one status vocabulary: always a glyph and a word.

import { CircleCheck, CircleDashed, CircleDot, CircleSlash, CircleX, Info, Loader, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";

const VOCABULARY = {
  ok: [CircleCheck, "OK"],
  warn: [TriangleAlert, "Warn"],
  fail: [CircleX, "Fail"],
  off: [CircleSlash, "Off"],
  not_run: [CircleDashed, "Not run"],
  running: [Loader, "Running"],
  needs_you: [CircleDot, "Needs you"],
  info: [Info, "Info"],
} as const;

export type StatusName = keyof typeof VOCABULARY;

/** `children` is a more exact word, where there is one. */
export function Status({ is, children }: { is: StatusName; children?: ReactNode }) {
  const [Glyph, word] = VOCABULARY[is];
  return (
    <span className="status" data-status={is}>
      <Glyph className={is === "running" ? "spinning" : undefined} />
      {children ?? word}
    </span>
  );
}

/** The host puts a command or a setting in backticks, as a terminal would show it. */
function withCode(sentence: string) {
  return sentence.split(/`([^`\n]+)`/).map((part, at) => (at % 2 ? <code key={at}>{part}</code> : part));
}

type NoticeProps = { is: StatusName; word?: string; children: ReactNode; actions?: ReactNode };

export function Notice({ is, word, children, actions }: NoticeProps) {
  return (
    <div className="notice" data-status={is} role={is === "fail" ? "alert" : "status"}>
      <Status is={is}>{word}</Status>
      <div className="grow prose">{typeof children === "string" ? withCode(children) : children}</div>
      {actions}
    </div>
  );
}
