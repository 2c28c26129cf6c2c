// For a file whose header, totals or encoding were guessed wrongly.

import { SlidersHorizontal } from "lucide-react";
import { useState } from "react";
import type { SheetLayout } from "../../api/bindings";
import { Button } from "../../kit/Button";
import { Select } from "../../kit/fields";
import { Tick } from "./parts";

const HEADERS = [
  { value: "", label: "Find the header" },
  { value: "0", label: "No header" },
  ...Array.from({ length: 40 }, (_, at) => ({ value: `${at + 1}`, label: `Header in row ${at + 1}` })),
];

const ENCODINGS = [
  { value: "", label: "Find the encoding" },
  { value: "utf-8", label: "UTF-8" },
  { value: "utf-16le", label: "UTF-16" },
  { value: "windows-1252", label: "Western European" },
  { value: "windows-1250", label: "Central European" },
  { value: "windows-1251", label: "Cyrillic" },
  { value: "windows-1253", label: "Greek" },
  { value: "windows-1254", label: "Turkish" },
  { value: "shift_jis", label: "Japanese" },
  { value: "gbk", label: "Simplified Chinese" },
  { value: "big5", label: "Traditional Chinese" },
  { value: "euc-kr", label: "Korean" },
];

export function Layout({ layout, onChange }: { layout: SheetLayout; onChange: (layout: SheetLayout) => void }) {
  const [open, setOpen] = useState(false);
  return (
    <div className="line wrap">
      <Button look="quiet" icon={SlidersHorizontal} aria-expanded={open} onClick={() => setOpen(!open)}>
        Read it another way
      </Button>
      {open && (
        <>
          <Select
            aria-label="Header"
            value={`${layout.headerRow ?? ""}`}
            choices={HEADERS}
            onChange={(row) => onChange({ ...layout, headerRow: row ? Number(row) : null })}
          />
          <Select
            aria-label="Encoding"
            value={layout.encoding ?? ""}
            choices={ENCODINGS}
            onChange={(encoding) => onChange({ ...layout, encoding: encoding || null })}
          />
          <Tick checked={!!layout.keepAll} onChange={(keepAll) => onChange({ ...layout, keepAll })}>
            Keep every row
          </Tick>
        </>
      )}
    </div>
  );
}
