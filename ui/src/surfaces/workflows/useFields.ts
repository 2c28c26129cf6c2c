// The host's labels and spelling for the inputs of a step.

import { useQuery } from "@tanstack/react-query";
import type { ValueSource, WorkflowStep } from "../../api/bindings";
import { ask } from "../../api/hooks";
import { fixedValue } from "./sources";

/** An operation's fields, holding whichever of `sources` are fixed. */
export function useFields(step: WorkflowStep | undefined, sources: Record<string, ValueSource | undefined>) {
  const { app = "", operation = "" } = step ?? {};
  const values = Object.fromEntries(
    Object.entries(sources).flatMap(([name, source]) => {
      const value = fixedValue(source);
      return value === undefined ? [] : [[name, value]];
    }),
  );
  return useQuery({
    ...ask("operation_fields", { app, operation, values }),
    enabled: !!step,
    // The inputs stay in place, and keep the focus, while their values are asked about again.
    placeholderData: (last) => last,
  });
}
