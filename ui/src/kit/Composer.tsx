// A text box that grows with what is typed. Enter sends, and Shift+Enter starts a new line.

import { type ComponentProps, type KeyboardEvent, type ReactNode, useLayoutEffect, useRef } from "react";

type Props = Omit<ComponentProps<"textarea">, "onChange"> & {
  label: string;
  value: string;
  onChange: (text: string) => void;
  onSend: () => void;
  /** There is something to send besides the text. */
  sendsBlank?: boolean;
  /** What goes with the text. */
  above?: ReactNode;
};

/** `children` go in a line beneath the text. */
export function Composer({ label, value, onChange, onSend, sendsBlank, above, children, ...rest }: Props) {
  const ref = useRef<HTMLTextAreaElement>(null);
  useLayoutEffect(() => {
    const box = ref.current;
    if (!box?.parentElement) return;
    // Shrinking to be measured would move whatever scrolls above it.
    const around = box.parentElement;
    around.style.minHeight = `${around.offsetHeight}px`;
    box.style.height = "";
    if (value) box.style.height = `${box.scrollHeight}px`;
    around.style.minHeight = "";
  }, [value]);

  const sendOnEnter = (event: KeyboardEvent) => {
    if (event.key !== "Enter" || event.shiftKey || event.nativeEvent.isComposing) return;
    if (!value.trim() && (event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    if (value.trim() || sendsBlank) onSend();
  };
  return (
    <div className="composer">
      {above}
      <textarea
        ref={ref}
        aria-label={label}
        rows={1}
        value={value}
        onChange={(event) => onChange(event.target.value)}
        onKeyDown={sendOnEnter}
        {...rest}
      />
      <div className="line wrap">{children}</div>
    </div>
  );
}
