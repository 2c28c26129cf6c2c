import {
  addDays,
  Chart,
  Detail,
  Form,
  fail,
  List,
  page,
  Row,
  reminder,
  Stat,
  sql,
  Table,
  today,
  write,
  z,
} from "whittle";

// Consecutive days share one value of (day − rank), so each group is a run.
const runs = () => sql`
  select habit_id, max(day) as last_day, count(*) as days
  from (select *, julianday(day) - row_number() over (partition by habit_id order by day) as run from ticks where day <= ${today()})
  group by habit_id, run`;

// A streak is still alive on the day after its last tick.
const progress = () => sql`
  select h.id, h.name, h.paused, h.remind_at,
    coalesce(max(r.last_day = ${today()}), 0) as done,
    coalesce(max(r.last_day = ${today()}), 0) = 0 as waiting,
    coalesce(max(iif(r.last_day >= ${addDays(today(), -1)}, r.days, 0)), 0) as streak,
    coalesce(max(r.days), 0) as best
  from habits h left join (${runs()}) r on r.habit_id = h.id
  group by h.id order by h.name collate nocase`;

export const tick = write("Tick a habit for today", { id: z.ref("habits") }, ({ id }) => {
  sql`insert or ignore into ticks (habit_id) values (${id})`.run();
});

export const untick = write("Take back today's tick", { id: z.ref("habits") }, ({ id }) => {
  sql`delete from ticks where habit_id = ${id} and day = ${today()}`.run();
});

export const notYetDone = reminder(
  "Habits that are not done by their time",
  () => sql`select id, name, remind_at, streak from (${progress()}) where waiting and not paused`,
  ({ name, remind_at, streak }) => ({
    title: name,
    why: streak > 0 ? `Keep your ${streak}-day streak going` : "Not done yet today",
    at: remind_at,
  }),
);

export const home = page("/", "Today", () => {
  const active = sql`select * from (${progress()}) where not paused`;
  const { done, total, streak } = sql`
    select coalesce(sum(done), 0) as done, count(*) as total, coalesce(max(streak), 0) as streak from (${active})`.one();
  return (
    <>
      <Row>
        <Stat
          id="done"
          label="Done today"
          value={`${done} of ${total}`}
          tone={total > 0 && done === total ? "ok" : undefined}
        />
        <Stat id="streak" label="Longest running streak" value={streak} hint={streak === 1 ? "day" : "days"} />
      </Row>
      <Table
        id="today"
        query={active}
        show={["name", "done", "streak", "best"]}
        columns={{ done: "boolean" }}
        link="/habits/:id"
        actions={[
          { label: "Done", run: tick, when: "waiting" },
          { label: "Undo", run: untick, when: "done" },
        ]}
        empty="Add a habit below to begin."
      />
      <Form id="new" title="New habit" table="habits" fields={["name", "remind_at"]} submit="Add habit" />
    </>
  );
});

export const all = page("/habits", "All habits", () => (
  <>
    <Table id="habits" table="habits" order="name" link="/habits/:id" editable />
    <Chart
      id="weeks"
      title="Ticks each week"
      type="bar"
      query={sql`select day from ticks where day > ${addDays(today(), -182)}`}
      x="day"
      by="week"
    />
  </>
));

export const habit = page("/habits/:id", "Habit", ({ id }) => {
  const row = sql`select * from (${progress()}) where id = ${id}`.one();
  if (!row) fail("This habit has been deleted.");
  return (
    <>
      <Detail id="habit" table="habits" row={id} editable then="/" />
      <Row>
        <Stat id="streak" label="Streak" value={row.streak} />
        <Stat id="best" label="Best streak" value={row.best} />
      </Row>
      <Table id="ticks" title="Days done" table="ticks" where={{ habit_id: id }} order="day desc" editable />
    </>
  );
});

export const card = page("/card", "Habits", () => (
  <List
    id="waiting"
    query={sql`select id, name from (${progress()}) where waiting and not paused limit 4`}
    actions={[{ label: "Done", run: tick }]}
    empty="Nothing is left for today."
  />
));
