// How sensitive an app's data is, which only the person says.

import type { App } from "../../api/bindings";
import { useCommand } from "../../api/hooks";
import { SelectField } from "../../kit/fields";
import { CLASSIFICATION_CHOICES, CLASSIFICATIONS } from "../../kit/words";

export function DataClassification({ app }: { app: App }) {
  const classify = useCommand("app_classify", {
    says: (_, { classification }) =>
      `Data in ${app.name} is now classified as ${CLASSIFICATIONS[classification].label}`,
  });
  return (
    <SelectField
      label="Data classification"
      help={CLASSIFICATIONS[app.classification].meaning}
      value={app.classification}
      choices={CLASSIFICATION_CHOICES}
      onChange={(classification) => classify.mutate({ app: app.id, classification })}
    />
  );
}
