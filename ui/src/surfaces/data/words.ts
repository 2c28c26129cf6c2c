// How backups stand, as the person reads it.

import type { BackupStatus } from "../../api/bindings";
import { ago } from "../../kit/time";

export function backupAge({ folder, running, lastAt }: BackupStatus): string {
  if (!folder) return "Backups are off";
  if (running) return "Backing up";
  return lastAt === null ? "No backup yet" : `Last backup ${ago(lastAt)}`;
}
