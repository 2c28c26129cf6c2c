// The smoke test, as it follows a save or an import.

import type { Connection } from "../../api/bindings";
import { asFailure, command } from "../../api/command";
import { toast } from "../../kit/toast";

/** It outlives the dialog that asked for it. How it went shows in the connection's state. */
export function testIfNew({ id, state }: Connection) {
  if (state !== "not_run") return;
  command("connection_test", { connection: id }).catch((cause) => toast("fail", asFailure(cause).message));
}
