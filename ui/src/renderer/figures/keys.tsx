// What every chart has in common: colours, axes, and the keys that name them.

import type { ReactNode } from "react";
import type { Kind } from "../../api/bindings";
import { PageLink } from "../controls";
import { usePage } from "../page";
import { numberTicks } from "./ticks";

const SERIES_COLOURS = 8;

export const AXIS = { tickLine: false, axisLine: false, tick: { fill: "var(--text-faint)", fontSize: 11 } };
export const MARGIN = { top: 8, right: 12, bottom: 0, left: 0 };
export const colour = (index: number) => `var(--series-${(index % SERIES_COLOURS) + 1})`;

/** The props of an axis that has room for these numbers. Its labels are short where they are large. */
export function useNumberAxis(kind: Kind, numbers: number[]) {
  const { currency, locale } = usePage();
  const style = kind === "money" ? "currency" : kind === "percent" ? "percent" : "decimal";
  const options = { style, currency, currencyDisplay: "narrowSymbol", maximumSignificantDigits: 6 } as const;
  const full = new Intl.NumberFormat(locale, { ...options, useGrouping: kind === "money" ? "auto" : "min2" });
  const short = new Intl.NumberFormat(locale, { ...options, notation: "compact" });
  const ticks = numberTicks(numbers, kind === "integer");
  return {
    ...AXIS,
    type: "number",
    ticks,
    domain: [ticks[0] ?? 0, ticks.at(-1) ?? 1] as [number, number],
    tickFormatter: (value: number) => (Math.abs(value) < 1e5 ? full : short).format(value),
  } as const;
}

type KeyProps = { index?: number; name: string; link?: string | null; children?: ReactNode };

export function Key({ index, name, link, children }: KeyProps) {
  return (
    <li className="line">
      <span className="swatch" style={{ background: index === undefined ? undefined : colour(index) }} />
      <span className="grow clip soft" title={name}>
        {link ? <PageLink to={link}>{name}</PageLink> : name}
      </span>
      {children && <span className="digits">{children}</span>}
    </li>
  );
}

type HintProps = { label: string | undefined; link?: string | null; children: ReactNode };

/** What is under the pointer, or where the arrow keys are. */
export function Hint({ label, link, children }: HintProps) {
  return (
    <ul className="hint" aria-live="polite" data-link={link ?? undefined}>
      <li className="faint">{label}</li>
      {children}
    </ul>
  );
}
