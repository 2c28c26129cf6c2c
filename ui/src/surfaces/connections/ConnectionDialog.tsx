// Adding a connection or changing one: the only form from which the window sends a command line.

import { type FormEvent, useState } from "react";
import type { Connection, ConnectionForm, ConnectionTarget } from "../../api/bindings";
import { useCommand } from "../../api/hooks";
import { Dialog, DialogFoot } from "../../kit/Dialog";
import { TextField } from "../../kit/fields";
import { Segments } from "../../kit/Segments";
import { Notice } from "../../kit/Status";
import { go } from "../../shell/navigation";
import { lineOf, WhatItGives } from "./parts";
import { testIfNew } from "./testing";
import { rowsOf, Values, valuesOf } from "./Values";

const KINDS = { program: "A program", http: "An address" };
const LINES = {
  program: {
    label: "Command",
    placeholder: "npx -y @modelcontextprotocol/server-filesystem ~/Documents",
    help: "It runs as you, and can do whatever you can.",
  },
  http: {
    label: "Address",
    placeholder: "https://example.com/mcp",
    help: "Streamable HTTP. If it has a sign-in, that comes next.",
  },
};

export function ConnectionDialog({ before, onClose }: { before?: Connection; onClose: () => void }) {
  const [kind, setKind] = useState(before?.target.kind ?? "program");
  const [typed, setTyped] = useState({
    name: before?.name ?? "",
    target: before ? lineOf(before.target) : "",
    folder: (before?.target.kind === "program" && before.target.folder) || "",
    timeout: `${before?.timeout ?? ""}`,
  });
  const [rows, setRows] = useState(() => rowsOf(before?.values ?? []));
  const [classification, setClassification] = useState(before?.classification ?? "internal");
  const done = (saved: Connection) => {
    testIfNew(saved);
    onClose();
    go({ at: "connections", connection: saved.id });
  };
  const add = useCommand("connection_add", { says: ({ name }) => `Added ${name}`, done, showsFailure: true });
  const edit = useCommand("connection_edit", { says: "Saved", done, showsFailure: true });
  const failure = (before ? edit : add).error;
  const lowers = failure?.code === "unconfirmed" && edit.variables?.form.classification === classification;
  const failureOf = (field: string) => (failure?.field === field ? failure.message : undefined);

  const save = (event: FormEvent) => {
    event.preventDefault();
    const target: ConnectionTarget =
      kind === "http" ? { kind, url: typed.target } : { kind, command: typed.target, folder: typed.folder };
    const timeout = typed.timeout ? Number(typed.timeout) : null;
    const form: ConnectionForm = { name: typed.name, target, values: valuesOf(rows), timeout, classification };
    if (before) edit.mutate({ connection: before.id, form, confirmed: lowers });
    else add.mutate({ form });
  };
  const text = (field: keyof typeof typed, { label, help, ...input }: TextProps) => (
    <TextField
      label={label}
      help={help}
      failure={failureOf(field)}
      className={field === "target" || field === "folder" ? "input mono" : "input"}
      spellCheck={false}
      value={typed[field]}
      onChange={(text) => setTyped({ ...typed, [field]: text })}
      {...input}
    />
  );
  return (
    <Dialog title={before ? `Edit ${before.name}` : "Add a connection"} onClose={onClose}>
      <form className="stack connection-form" onSubmit={save}>
        {text("name", { label: "Name", placeholder: "Files" })}
        <Segments of="The server is" choices={KINDS} value={kind} onChange={setKind} />
        {text("target", LINES[kind])}
        <Values
          noun={kind === "http" ? "header" : "variable"}
          rows={rows}
          onChange={setRows}
          failure={failureOf("values")}
        />
        <WhatItGives value={classification} onChange={setClassification} />
        <div className="connection-pair">
          {kind === "program" && text("folder", { label: "Folder to run in", placeholder: "~" })}
          {text("timeout", { label: "Timeout, in seconds", placeholder: "60", type: "number", min: 1, max: 1800 })}
        </div>
        {lowers && <Notice is="warn">That is lower than it was, so more routes may see what it gives.</Notice>}
        {failure && !failure.field && <Notice is="fail">{failure.message}</Notice>}
        <DialogFoot onCancel={onClose} busy={add.isPending || edit.isPending}>
          {lowers ? "Lower and save" : before ? "Save" : "Add and test"}
        </DialogFoot>
      </form>
    </Dialog>
  );
}

type TextProps = { label: string; help?: string; placeholder: string; type?: "number"; min?: number; max?: number };
