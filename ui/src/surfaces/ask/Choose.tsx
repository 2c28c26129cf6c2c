// A few choices, each with what it means.

import { Command } from "cmdk";
import { Check, ChevronDown, type LucideIcon } from "lucide-react";
import { useState } from "react";
import { Floating } from "../../kit/Picker";

type Props<T> = {
  label: string;
  icon: LucideIcon;
  value: T;
  choices: { value: T; label: string; meaning: string; note?: string; disabled?: boolean }[];
  disabled: boolean;
  onPick: (value: T) => void;
};

export function Choose<T extends string>({ label, icon: Icon, value, choices, disabled, onPick }: Props<T>) {
  const [anchor, setAnchor] = useState<HTMLElement | null>(null);
  const chosen = choices.find((choice) => choice.value === value);
  return (
    <>
      <button
        type="button"
        className="button quiet ask-choice"
        title={chosen?.meaning}
        aria-label={`${label}: ${chosen?.label}`}
        aria-haspopup="dialog"
        aria-expanded={!!anchor}
        disabled={disabled}
        onClick={(event) => setAnchor(anchor ? null : event.currentTarget)}
      >
        <Icon />
        {chosen?.label}
        <ChevronDown />
      </button>
      {anchor && (
        <Floating anchor={anchor} label={label} className="picker ask-choices" onClose={() => setAnchor(null)}>
          <Command label={label} defaultValue={value} loop>
            <Command.List label={label} tabIndex={0} ref={(list) => list?.focus()}>
              {choices.map((choice) => (
                <Command.Item
                  key={choice.value}
                  value={choice.value}
                  disabled={choice.disabled}
                  aria-checked={choice === chosen}
                  onSelect={() => {
                    setAnchor(null);
                    onPick(choice.value);
                  }}
                >
                  <div className="grow">
                    {choice.label} <span className="faint">{choice.note}</span>
                    <p className="faint">{choice.meaning}</p>
                  </div>
                  {choice === chosen && <Check />}
                </Command.Item>
              ))}
            </Command.List>
          </Command>
        </Floating>
      )}
    </>
  );
}
