// How sensitive an app's data is, which only the person says.

import type { App } from "../../api/bindings";
import { useCommand } from "../../api/hooks";
import { ClassificationField } from "../../kit/fields";
import { CLASSIFICATIONS } from "../../kit/words";

export function DataClassification({ app }: { app: App }) {
  const classify = useCommand("app_classify", {
    says: (_, { classification }) =>
      `Data in ${app.name} is now classified as ${CLASSIFICATIONS[classification].label}`,
  });
  return (
    <ClassificationField
      label="Data classification"
      value={app.classification}
      onChange={(classification) => classify.mutate({ app: app.id, classification })}
    />
  );
}
