// What Ask remembers.

export function MemorySettings() {
  return null;
}
