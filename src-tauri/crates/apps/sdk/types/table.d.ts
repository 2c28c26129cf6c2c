// Tables.
import type { Component, Data, Shown } from "../whittle";

export const Table: Component<Data & Shown & { link?: string }>;
