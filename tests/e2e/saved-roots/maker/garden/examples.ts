import { example, expect } from "whittle/test";

example("watering is counted", (app) => {
  const fern = app.call("plants.create", { name: "Fern" });
  app.call("water", {});
  expect(app.call("plants.get", { id: fern.id }).waterings).toBe(1);
});
