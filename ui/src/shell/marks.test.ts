import { expect, test } from "vitest";
import { marks } from "./marks";

test("a match is marked whatever its case and accents", () => {
  expect(marks("Café Lumière", "lumiere CAFE")).toEqual(["", "Café", " ", "Lumière"]);
  expect(marks("Große Straße 4", "strasse")).toEqual(["Große ", "Straße", " 4"]);
  expect(marks("Cafe\u0301 🌱 x", "cafe")).toEqual(["", "Cafe\u0301", " 🌱 x"]);
});
