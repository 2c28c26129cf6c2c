// Amounts come as whole billionths of a US dollar.

import type { Cost, Nanodollars } from "../../api/bindings";
import { calendarDay, dayAndMonth, decimalMark, figure, numberFormat } from "../../kit/locale";

export const DOLLAR = 1e9;
const CENT = DOLLAR / 100;

const inDollars = (maximumFractionDigits: number) =>
  numberFormat({ style: "currency", currency: "USD", currencyDisplay: "narrowSymbol", maximumFractionDigits });
const [toTheCent, belowACent] = [inDollars(2), inDollars(4)];

/** To the cent, or to four places below one, so that nothing that cost money reads as $0.00. */
export function dollars(amount: Nanodollars): string {
  const size = Math.abs(amount);
  if (size > 0 && size < CENT / 200) return `<${belowACent(0.0001)}`;
  return (size < CENT ? belowACent : toTheCent)(amount / DOLLAR);
}

const everyDigit = numberFormat({ minimumFractionDigits: 2, maximumFractionDigits: 9 });
export const rateInWords = (amount: Nanodollars | null) => (amount === null ? "" : everyDigit(amount / DOLLAR));

/** Every digit and at least the cents, as the host reads them from an input. */
export function exact(amount: Nanodollars | null | undefined): string {
  if (amount === null || amount === undefined) return "";
  const digits = (amount / DOLLAR).toFixed(9).replace(/0{1,7}$/, "");
  return digits.replace(".", decimalMark.get());
}

/** In digits that the host reads. */
export const exactTokens = numberFormat({ numberingSystem: "latn" });

/** What stands in place of an amount where no call has one. */
export function withoutAmount({ calls, local, unpriced }: Cost): "unpriced" | "local" | null {
  if (calls === 0 || calls > local + unpriced) return null;
  return unpriced > 0 ? "unpriced" : "local";
}

/** What must be said of an amount, beside it. */
export function caveats(cost: Cost): string[] {
  if (withoutAmount(cost)) return [];
  const unpriced = `+ ${figure(cost.unpriced)} unpriced`;
  return [...(cost.estimated > 0 ? ["estimated"] : []), ...(cost.unpriced > 0 ? [unpriced] : [])];
}

export function costInWords(cost: Cost): string {
  return (
    withoutAmount(cost) ?? [...(cost.cut > 0 ? ["at least"] : []), dollars(cost.amount), ...caveats(cost)].join(" ")
  );
}

const tenths = numberFormat({ minimumFractionDigits: 1, maximumFractionDigits: 1 });

export function tokens(count: number): string {
  if (count < 1000) return `${count}`;
  return count < 999_500 ? `${Math.round(count / 1000)}K` : `${tenths(count / 1e6)}M`;
}

/** `2026-03-05` gives "5 Mar". */
export function dayInWords(day: string, withYear = false): string {
  return (withYear ? calendarDay : dayAndMonth)(Date.parse(`${day}T12:00`));
}
