// Numbers, days and times in the person's locale, which is also their apps'. The words around them stay English.

import { store } from "./store";

export const locale = store("en-GB");

/** The host's, as it reads what is typed, and its locale data can be newer than the webview's. */
export const decimalMark = store(".");

/** Making a format costs far more than using it, so each is made when first used, and again for a new locale. */
function inLocale<T>(make: (tag: string) => { format: (value: T) => string }) {
  let made: { tag: string; by: ReturnType<typeof make> } | undefined;
  return (value: T) => {
    const tag = locale.get();
    if (made?.tag !== tag) made = { tag, by: make(tag) };
    return made.by.format(value);
  };
}

export const numberFormat = (options?: Intl.NumberFormatOptions) =>
  inLocale<number>((tag) => new Intl.NumberFormat(tag, options));

export const dateFormat = (options: Intl.DateTimeFormatOptions) =>
  inLocale<number>((tag) => new Intl.DateTimeFormat(tag, { calendar: "gregory", ...options }));

export const figure = numberFormat();
export const percent = numberFormat({ style: "percent" });

/** Such as "15 Mar 2027, 09:00". */
export const moment = dateFormat({ dateStyle: "medium", timeStyle: "short" });
export const calendarDay = dateFormat({ dateStyle: "medium" });
export const dayAndMonth = dateFormat({ day: "numeric", month: "short" });
export const clockTime = dateFormat({ timeStyle: "short" });
export const exactTime = dateFormat({ timeStyle: "medium" });
