import { example, expect } from "whittle/test";

example("spending adds up by month", (app) => {
  const home = app.page("/");
  home.submit("new", { description: "Bread", amount: 350 });
  home.submit("new", { description: "Train", amount: 1200, day: "2027-03-01" });
  home.submit("new", { description: "Rent", amount: 90000, day: "2027-02-28" });
  expect(home.value("this-month")).toBe(1550);
  expect(home.value("last-month")).toBe(90000);
  expect(app.page("/months").click("← Feb 2027").rows("categories")).toMatchObject([{ spent: 90000 }]);
});

example("a category over its budget is counted", (app) => {
  const { id } = app.call("categories.create", { name: "Books", monthly_budget: 2000 });
  app.call("expenses.create", { description: "Atlas", amount: 2500, category_id: id });
  expect(app.page("/").value("over")).toBe(1);
  expect(app.page("/months").rows("categories")).toMatchObject([{ category: "Books", remaining: -500 }]);
});
