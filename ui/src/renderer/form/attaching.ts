// A file is not in its field's value until the host has stored it, so whatever saves fields asks here first.

import type { Failure } from "../../api/bindings";

/** The refusal to save these fields, while one of them is still taking a file. */
export function stillAttaching(fields: Element | null): Failure | undefined {
  if (fields?.querySelector("[data-takes-files][aria-busy=true]"))
    return { code: "invalid", message: "A file is still being attached. Try again in a moment." };
}
