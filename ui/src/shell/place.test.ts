import { expect, test } from "vitest";
import { address, inProject, isScoped, type Place, parse, projectIn, withTab } from "./place";

const app = (app: string, path = "/"): Place => ({ at: "app", app, path });

test.each<Place>([
  { at: "today" },
  { at: "needs" },
  { at: "bots", bot: 2 },
  { at: "apps" },
  { at: "week" },
  { at: "project", project: 4 },
  { at: "find", query: "q=a%26b" },
  { at: "ingest" },
  { at: "lab" },
  { at: "experiment", experiment: 3, query: "variant=variant+2" },
  { at: "build", build: 12 },
  { at: "settings", page: "routing" },
  { at: "review", app: "notes", path: "/tags/a%2Fb?q=1" },
  { at: "history", app: "notes" },
  { at: "ask", conversation: 3 },
  { at: "traces", query: "kind=ask&problems=1" },
  { at: "traces", run: 7, query: "app=notes" },
  app("reading-log"),
  app("notes", "/tags/caf%C3%A9%2Fbar?q=a%26b"),
  app("notes", "/tags/100% crème?q=<#1>"),
])("%j comes back from the browser's address", (place) => {
  for (const chosen of [null, 12]) {
    const { project, rest } = projectIn(new URL(inProject(address(place), chosen), "http://localhost/").hash);
    expect([parse(rest), project]).toEqual([place, chosen]);
  }
});

test("a list is scoped or says that it is not, and a single thing is neither", () => {
  const places: Place[] = [{ at: "traces", query: "problems=1" }, { at: "costs" }, { at: "traces", run: 1 }, app("a")];
  expect(places.map(isScoped)).toEqual([true, false, undefined, undefined]);
});

test("an unknown address leads to Today", () => {
  for (const hash of ["", "#/nowhere", "#/today/builds/x"]) expect(parse(hash)).toEqual({ at: "today" });
});

test("another page of an open app takes over its tab", () => {
  expect(withTab([{ at: "today" }, app("a"), app("b")], app("a", "/2"))).toEqual([
    { at: "today" },
    app("a", "/2"),
    app("b"),
  ]);
});

test("with too many tabs the oldest goes, but never Today", () => {
  const tabs = [..."abcdefgh"].reduce<Place[]>((tabs, id) => withTab(tabs, app(id)), [{ at: "today" }]);
  expect(tabs).toEqual([{ at: "today" }, ...[..."bcdefgh"].map((id) => app(id))]);
});
