// A cadence as the editor's controls hold it. The host reads the text, and says what is wrong with it.

export const WEEK = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];
export const UNITS = ["minutes", "hours", "days", "weeks"];

/** Every control keeps its value while another kind is chosen. */
export type Parts = {
  kind: "interval" | "week" | "month";
  count: string;
  unit: string;
  days: string[];
  day: string;
  times: string;
};

const USUAL: Parts = { kind: "week", count: "30", unit: "minutes", days: WEEK, day: "1", times: "09:00" };

/** From the spelling that the host stores. */
export function partsOf(cadence?: string): Parts {
  if (!cadence) return USUAL;
  const [first = "", second = "", third = ""] = cadence.split(" ");
  if (first === "day") return { ...USUAL, kind: "month", day: second, times: third.replaceAll(",", ", ") };
  if (/^\d/.test(first)) return { ...USUAL, kind: "interval", count: first, unit: second.replace(/s?$/, "s") };
  return { ...USUAL, days: first.split(","), times: second.replaceAll(",", ", ") };
}

/** Or what has yet to be filled in. */
export function textOf({ kind, count, unit, days, day, times }: Parts): { text: string } | { lacks: string } {
  if (kind === "interval")
    return /^\d+$/.test(count) ? { text: `${count} ${unit}` } : { lacks: "Enter a whole number." };
  if (kind === "week" && days.length === 0) return { lacks: "Choose at least one day." };
  if (!/^[\d\s,]*:[\d\s,:]*$/.test(times)) return { lacks: "Enter a time such as 17:00, or several with commas." };
  return { text: `${kind === "week" ? days.join(",") : `day ${day}`} ${times}` };
}
