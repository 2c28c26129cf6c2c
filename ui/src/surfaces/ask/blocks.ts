// Cuts Markdown that is still being written into parts that parse alone, so that only the last is parsed again.

export function blocks(text: string): string[] {
  const done: string[] = [];
  let lines: string[] = [];
  let fence = "";
  for (const line of text.split("\n")) {
    // An indented line, or another item, goes on with the list before the gap.
    if (!fence && lines.at(-1) === "" && /^(?![-*+] |\d+[.)] )\S/.test(line)) {
      done.push(lines.join("\n"));
      lines = [];
    }
    lines.push(line);
    const [, mark = "", rest = ""] = /^\s*(`{3,}|~{3,})(.*)$/.exec(line) ?? [];
    if (!fence) fence = rest.includes("`") ? "" : mark;
    else if (mark.startsWith(fence) && !rest.trim()) fence = "";
  }
  return [...done, lines.join("\n")];
}
