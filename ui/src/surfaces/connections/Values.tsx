// A connection's environment variables or headers. A value that the keychain has is never fetched.

import { Plus, X } from "lucide-react";
import type { ConnectionValue, ConnectionValueName } from "../../api/bindings";
import { Button, IconButton } from "../../kit/Button";

type Row = { key: number; name: string; value: string; isKept: boolean };

const REFERENCE = /^(\w+ )?\$\{/;

export const rowsOf = (values: ConnectionValueName[]): Row[] =>
  values.map(({ name, reference }, key) => ({ key, name, value: reference ?? "", isKept: reference === null }));

export const valuesOf = (rows: Row[]): ConnectionValue[] =>
  rows
    .filter(({ name, value }) => name || value)
    .map(({ name, value, isKept }) => ({ name, value: isKept && !value ? null : value }));

type Props = { noun: "variable" | "header"; rows: Row[]; onChange: (rows: Row[]) => void; failure?: string };

export function Values({ noun, rows, onChange, failure }: Props) {
  const set = (row: Row, change: Partial<Row>) =>
    onChange(rows.map((one) => (one === row ? { ...row, ...change } : one)));
  const add = () => onChange([...rows, { key: (rows.at(-1)?.key ?? 0) + 1, name: "", value: "", isKept: false }]);
  return (
    <div className="field connection-values">
      {rows.length > 0 && <span className="connection-label">{noun === "header" ? "Headers" : "Environment"}</span>}
      {rows.map((row, at) => (
        <div key={row.key} className="line">
          <input
            className="input mono"
            aria-label={`Name of ${noun} ${at + 1}`}
            placeholder={noun === "header" ? "Authorization" : "API_KEY"}
            spellCheck={false}
            // biome-ignore lint/a11y/noAutofocus: the person has just asked for this row.
            autoFocus={!row.name}
            readOnly={row.isKept}
            value={row.name}
            onChange={(event) => set(row, { name: event.target.value })}
          />
          <input
            className="input"
            type={REFERENCE.test(row.value) ? "text" : "password"}
            autoComplete="off"
            aria-label={`Value of ${noun} ${at + 1}`}
            placeholder={row.isKept ? "Kept. Type to replace it" : noun === "header" ? "Bearer …" : "Value"}
            value={row.value}
            onChange={(event) => set(row, { value: event.target.value })}
          />
          <IconButton icon={X} label={`Remove ${noun} ${at + 1}`} onClick={() => onChange(rows.toSpliced(at, 1))} />
        </div>
      ))}
      {failure ? (
        <p className="field-failure" role="alert">
          {failure}
        </p>
      ) : (
        rows.length > 0 && (
          <p className="faint">
            Values go to the keychain, and are not shown again. <code>$&#123;NAME&#125;</code> takes one from your
            shell.
          </p>
        )
      )}
      <Button look="quiet" icon={Plus} onClick={add}>
        Add a {noun}
      </Button>
    </div>
  );
}
