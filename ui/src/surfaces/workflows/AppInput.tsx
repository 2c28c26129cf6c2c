// One of the renderer's inputs, away from any page, speaking of one app's rows, currency and dates.

import "../../renderer/renderer.css";
import { useState } from "react";
import type { AppField } from "../../api/bindings";
import { FieldInput, type InputProps } from "../../renderer/form/FieldInput";
import { PageContext } from "../../renderer/page";

export function AppInput({ of, ...input }: { of: AppField } & Omit<InputProps, "field">) {
  const { app, field, ...spelling } = of;
  // The names of the rows that it began with are still needed once its value has been typed over.
  const [first] = useState(field.chosen);
  const page = { target: { app, stage: "live" as const }, path: "", perform: () => {}, running: undefined };
  return (
    <PageContext value={{ ...page, ...spelling }}>
      <FieldInput {...input} field={{ ...field, chosen: [...field.chosen, ...first] }} />
    </PageContext>
  );
}
