// Amounts come as whole billionths of a US dollar.

import type { Cost, Nanodollars } from "../../api/bindings";

export const DOLLAR = 1e9;
const CENT = DOLLAR / 100;

const spelled = (maximumFractionDigits: number) =>
  new Intl.NumberFormat("en-US", { style: "currency", currency: "USD", maximumFractionDigits });
let formats: Intl.NumberFormat[] | undefined;

/** To the cent, or to four places below one, so that nothing that cost money reads as $0.00. */
export function dollars(amount: Nanodollars): string {
  const size = Math.abs(amount);
  if (size > 0 && size < CENT / 200) return "<$0.0001";
  formats ??= [spelled(2), spelled(4)];
  return formats[size < CENT ? 1 : 0]?.format(amount / DOLLAR) ?? "";
}

/** Every digit and at least the cents, as for a rate or an input. */
export function exact(amount: Nanodollars | null | undefined): string {
  return amount === null || amount === undefined ? "" : (amount / DOLLAR).toFixed(9).replace(/0{1,7}$/, "");
}

/** What stands in place of an amount where no call has one. */
export function withoutAmount({ calls, local, unpriced }: Cost): "unpriced" | "local" | null {
  if (calls === 0 || calls > local + unpriced) return null;
  return unpriced > 0 ? "unpriced" : "local";
}

/** What must be said of an amount, beside it. */
export function caveats(cost: Cost): string[] {
  if (withoutAmount(cost)) return [];
  const unpriced = `+ ${cost.unpriced.toLocaleString("en")} unpriced`;
  return [...(cost.estimated > 0 ? ["estimated"] : []), ...(cost.unpriced > 0 ? [unpriced] : [])];
}

export function costInWords(cost: Cost): string {
  return (
    withoutAmount(cost) ?? [...(cost.cut > 0 ? ["at least"] : []), dollars(cost.amount), ...caveats(cost)].join(" ")
  );
}

export function tokens(count: number): string {
  if (count < 1000) return `${count}`;
  return count < 999_500 ? `${Math.round(count / 1000)}K` : `${(count / 1e6).toFixed(1)}M`;
}

const MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split(" ");

/** `2026-03-05` gives "5 Mar", with no time zone to shift it. */
export function dayInWords(day: string, withYear = false): string {
  const [year, month, date] = day.split("-").map(Number);
  return `${date} ${MONTHS[(month ?? 1) - 1]}${withYear ? ` ${year}` : ""}`;
}
