import { example, expect } from "whittle/test";

example("a streak grows each day, and ends after a missed one", (app) => {
  const home = app.page("/").submit("new", { name: "Stretch" });
  for (let day = 0; day < 3; day++) {
    home.click("Done");
    app.advance({ days: 1 });
  }
  expect(home.rows("today")).toMatchObject([{ streak: 3, done: 0 }]);
  app.advance({ days: 1 });
  expect(home.rows("today")).toMatchObject([{ streak: 0, best: 3 }]);
});

example("a tick can be taken back", (app) => {
  const home = app.page("/").submit("new", { name: "Read" });
  expect(home.click("Done").value("done")).toBe("1 of 1");
  expect(home.click("Undo").value("done")).toBe("0 of 1");
});

example("a paused habit leaves today's list", (app) => {
  app.call("habits.create", { name: "Swim", paused: true });
  expect(app.page("/").rows("today")).toHaveLength(0);
});

example("the card lists what is left for today", (app) => {
  app.call("habits.create", { name: "Walk" });
  expect(app.page("/card").click("Done").rows("waiting")).toHaveLength(0);
});

example("a habit with a time reminds each day, until it is done", (app) => {
  app.call("habits.create", { name: "Walk" });
  const { id } = app.call("habits.create", { name: "Read", remind_at: "20:00" });
  expect(app.reminders()).toEqual([]);
  app.advance({ hours: 11 });
  expect(app.reminders()).toMatchObject([{ title: "Read" }]);
  app.call("tick", { id });
  expect(app.reminders()).toEqual([]);
  app.advance({ days: 1 });
  expect(app.reminders()).toMatchObject([{ title: "Read", why: "Keep your 1-day streak going" }]);
});
