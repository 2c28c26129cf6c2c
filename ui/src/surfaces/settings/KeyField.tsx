// The field in which a route's key is typed.

import type { ComponentProps } from "react";
import { TextField } from "../../kit/fields";

type Props = Pick<ComponentProps<typeof TextField>, "help" | "failure" | "value" | "onChange"> & { label?: string };

export function KeyField({ label = "API key", ...field }: Props) {
  return <TextField label={label} type="password" autoComplete="off" {...field} />;
}
