// The steps, in order: each begins where the last one ended. The names in them are the seeded root's.
const one = (selector) => document.querySelector(selector);
const all = (selector) => [...document.querySelectorAll(selector)];

async function find(selector, text = "") {
  for (const end = performance.now() + 20_000; performance.now() < end; ) {
    const found = all(selector).find((element) => element.textContent.trim().startsWith(text));
    if (found) return found;
    await new Promise(requestAnimationFrame);
  }
  throw `there is no ${selector} “${text}”`;
}

const click = (selector, text) => async () => {
  const control = await find(selector, text);
  return () => control.click();
};
const type = (selector, text) => async () => {
  (await find(selector)).focus();
  return () => document.execCommand("insertText", false, text);
};
const rail = (text) => click(".rail a", text);
const side = (text) => click(".sidebar a", text);
const link = (text) => click("main a", text);

const says =
  (text, selector = "main") =>
  () =>
    all(selector).some((part) => part.textContent.includes(text));
const has = (selector) => () => !!one(selector);
const lacks = (selector) => () => !one(selector);
const titled = (title) => says(title, "main h1");
const both = (first, second) => () => first() && second();
const either = (first, second) => () => first() || second();

const CELL = ".grid [role=gridcell]";
const MESSAGE = "textarea[aria-label=Message]";
const PALETTE = "dialog [cmdk-input]";
const firstRow = () => Number(one(".grid [role=rowgroup] [aria-rowindex]:not([aria-rowindex='1'])")?.ariaRowIndex);
const settings = [
  "Routing",
  "Budget",
  "Evaluation",
  "Web",
  "Approvals",
  "MCP clients",
  "Runs",
  "Notifications",
  "Backups",
];

window.steps = [
  ["Needs you", side("Needs you"), both(titled("Needs you"), says("Pay invoice"))],
  ["This week", side("This week"), both(titled("This week"), says("Send report"))],
  ["Inbox", side("Inbox"), both(titled("Inbox"), says("Look into idea"))],
  ["Backlog", side("Backlog"), titled("Backlog")],
  ["Today", rail("Today"), both(says("Where you left off"), says("Look into idea"))],
  ["Project selector", click(".project-selector button"), says("project-0", "[cmdk-item]")],
  ["  closed", click(".project-selector button"), lacks("[cmdk-item]")],

  ["Apps", rail("Apps"), both(titled("Apps"), has(".app-card"))],
  ["An app with a chart", side("Expenses"), both(titled("Expenses"), has("main .nodes"))],
  ["Palette", click("[aria-label=Commands]"), says("Expenses", "[cmdk-item]")],
  ["  a letter", type(PALETTE, "t"), says("“t”", "[cmdk-item]")],
  ["  a name", type(PALETTE, "asks of big"), says("“tasks of big”", "[cmdk-item]")],
  [
    "The largest table",
    click("[cmdk-item]", "Tasks of big"),
    both(says("Tasks of big", ".tab"), says("Task number 1", CELL)),
  ],
  [
    "  scrolled to the middle",
    async () => () => one(".grid").scrollTo(0, one(".grid").scrollHeight / 2),
    () => firstRow() > 100 && says("Task", CELL)(),
  ],
  ["  sorted", click(".grid .heading", "Minutes"), both(has("[aria-sort]"), () => firstRow() < 100)],
  // The tenfold table is past the limit on searching, and says so.
  ["  searched", type(".search-box input", "Task 987"), either(says("Task 987", CELL), says("too much to sort"))],
  ["  its fields", side("Fields"), titled("Fields")],
  ["  its history", side("History"), titled("History")],
  ["  Manage", side("Manage"), titled("Manage")],

  ["Projects", rail("Projects"), says("project-0")],
  ["  one", link("project-0"), both(titled("project-0"), says("First"))],
  ["Library", rail("Library"), has("[aria-label='Search the library']")],
  ["  searched", type("[aria-label='Search the library']", "topic3"), says("topic3", ".hit mark")],
  ["  Research", side("Research"), titled("Research")],
  ["  Tools", side("Tools"), says("skill-0")],
  ["Lab", rail("Lab"), says("Experiment 0")],
  ["  the largest experiment", side("Experiment 0"), has(".lab-grid td")],
  ["  a cell", click(".lab-grid td"), has(".lab-cell [role=option]")],

  ["Bots", rail("Agents"), both(titled("Bots"), says("Bot 0"))],
  ["  one", link("Bot 0"), titled("Bot 0")],
  ["Automations", side("Automations"), both(titled("Automations"), says("List tasks"))],
  ["Workflows", side("Workflows"), both(titled("Workflows"), says("Workflow 0"))],
  ["  one", link("Workflow 0"), titled("Workflow 0")],
  ["Connections", side("Connections"), titled("Connections")],
  ["Knowledge", side("Knowledge"), says("Group by month")],
  ["Traces", side("Traces"), has(".run-list a")],
  ["  one", click(".run-list a"), has(".timeline")],
  ["Costs", side("Costs"), has(".cost-periods")],
  ["Friction", side("Friction"), titled("Friction")],

  ["Ask", side("Ask"), has(".ask-list li")],
  ["  the long conversation", click(".ask-list a[href='#/agents/ask/1']"), has("[data-entry]")],
  ["  Attach", click("[aria-label=Attach]"), has("[cmdk-item]")],
  ["  closed", click("button[aria-label=Attach]"), lacks("[cmdk-item]")],
  ["  typing", type(MESSAGE, "And in April?"), has("[aria-label=Send]:enabled")],
  ["  Send, to the first word", click("[aria-label=Send]"), has(".answer[aria-busy=true]")],
  ["  typing beneath the answer", type(MESSAGE, "Why?"), () => one(MESSAGE).value === "Why?"],

  ["Settings", rail("Settings"), titled("Models")],
  ["  Memory", side("Memory"), says("Likes tea")],
  ...settings.map((page) => [`  ${page}`, side(page), titled(page)]),
].map(([name, act, shows]) => ({ name, act, shows }));
