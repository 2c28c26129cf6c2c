// A cell's runs, read only near where the list is.

import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { type Args, command } from "../../../api/command";

export type CellName = Pick<Args<"lab_cell">, "experiment" | "variant" | "model">;

const STEP = 25;

/** `at` has at least the `STEP` runs from `first` on, once they have come. */
export function useRuns(of: CellName, first: number) {
  const args = { ...of, offset: first - (first % STEP), limit: 2 * STEP };
  const { data, error, refetch } = useQuery({
    queryKey: ["lab_cell", args],
    queryFn: async () => ({ ...(await command("lab_cell", args)), offset: args.offset }),
    placeholderData: keepPreviousData,
  });
  return { error, refetch, known: data, at: (index: number) => data?.runs[index - data.offset] };
}
