// What the host makes of a date that is being typed, and the turn of the day, which no event tells of.

import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useEffect } from "react";
import type { Commitment } from "../../api/bindings";
import { catchUp } from "../../api/changes";
import { ask } from "../../api/hooks";

export function useReading(text: string, due: string | null) {
  const enabled = !!(due ?? text).trim();
  const asked = ask("commitment_read", { text, due });
  const { data, error } = useQuery({ ...asked, enabled, gcTime: 0, placeholderData: keepPreviousData });
  return enabled ? { due: data?.due, error } : {};
}

export const sayAdded = ({ due }: Commitment) => (due ? `Added, due ${due.date}` : "Added, with no date");

export function useNewDay() {
  useEffect(() => {
    const wait = () => setTimeout(turn, new Date().setHours(24, 0, 1) - Date.now());
    const turn = () => {
      void catchUp({ kind: "inbox" });
      timer = wait();
    };
    let timer = wait();
    return () => clearTimeout(timer);
  }, []);
}
