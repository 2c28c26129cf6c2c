// The field in which a route's key is typed.

import type { ComponentProps } from "react";
import { type Field, TextField } from "../../kit/fields";

type Props = Pick<ComponentProps<typeof Field>, "help" | "failure"> & {
  label?: string | undefined;
  value: string;
  onChange: (key: string) => void;
};

export function KeyField({ label = "API key", value, onChange, ...field }: Props) {
  return <TextField label={label} {...field} type="password" autoComplete="off" value={value} onChange={onChange} />;
}
