// What the host makes of a date that is being typed.

import { keepPreviousData, useQuery } from "@tanstack/react-query";
import type { Commitment } from "../../api/bindings";
import { ask } from "../../api/hooks";

export function useReading(text: string, due: string | null) {
  const enabled = !!(due ?? text).trim();
  const asked = ask("commitment_read", { text, due });
  const { data, error } = useQuery({ ...asked, enabled, gcTime: 0, placeholderData: keepPreviousData });
  return enabled ? { due: data?.due, error } : {};
}

export const sayAdded = ({ due }: Commitment) => (due ? `Added, due ${due.date}` : "Added, with no date");
