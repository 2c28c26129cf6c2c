import type { ReactNode } from "react";

export function DialogView({ children }: { label: string; title: string | null; children: ReactNode }) {
  return <div>{children}</div>;
}
