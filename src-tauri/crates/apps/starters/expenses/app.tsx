import { addDays, Chart, Form, format, Link, page, Row, Section, Stat, sql, Table, today, z } from "whittle";

// A month is named by its first day.
const monthOf = (day: string) => `${day.slice(0, 7)}-01`;
const before = (month: string) => monthOf(addDays(month, -1));
const after = (month: string) => monthOf(addDays(month, 31));
const name = (month: string) => format(month.slice(0, 7), "date");
const within = (month: string) => sql`day >= ${month} and day < ${after(month)}`;

const spent = (month: string): number =>
  sql`select coalesce(sum(amount), 0) from expenses where ${within(month)}`.value();

const byCategory = (month: string) => sql`
  select coalesce(c.name, 'No category') as category, sum(e.amount) as spent,
    c.monthly_budget as budget, c.monthly_budget - sum(e.amount) as remaining
  from expenses e left join categories c on c.id = e.category_id
  where ${within(month)} group by c.id order by spent desc`;

export const home = page("/", "Expenses", () => {
  const month = monthOf(today());
  const over = sql`select * from (${byCategory(month)}) where remaining < 0`.count();
  return (
    <>
      <Row>
        <Stat id="this-month" label="This month" value={spent(month)} format="money" />
        <Stat id="last-month" label="Last month" value={spent(before(month))} format="money" />
        <Stat id="over" label="Categories over budget" value={over} tone={over > 0 ? "warn" : undefined} />
      </Row>
      <Form id="new" table="expenses" fields={["description", "amount", "category_id", "day"]} submit="Add expense" />
      <Table
        id="expenses"
        table="expenses"
        order="day desc"
        show={["day", "description", "category_id", "amount"]}
        editable
        empty="Expenses that you add appear here."
      />
    </>
  );
});

export const months = page("/months", "Months", { day: z.date().optional() }, ({ day }) => {
  const month = monthOf(day ?? today());
  return (
    <>
      <Section title={name(month)} description={`${format(spent(month), "money")} spent`}>
        <Row>
          <Link to={`/months?day=${before(month)}`}>← {name(before(month))}</Link>
          <Link to={`/months?day=${after(month)}`}>{name(after(month))} →</Link>
        </Row>
        <Chart id="share" type="pie" query={byCategory(month)} x="category" y="spent" format="money" />
        <Table
          id="categories"
          query={byCategory(month)}
          columns={{ spent: "money", remaining: "money" }}
          empty="Nothing was spent in this month."
        />
      </Section>
      <Chart
        id="trend"
        title="The last twelve months"
        type="bar"
        query={sql`select day, amount from expenses where day >= date(${month}, '-11 months') and day < ${after(month)}`}
        x="day"
        by="month"
        y="amount"
      />
    </>
  );
});

export const categories = page("/categories", "Categories", () => (
  <Table id="categories" table="categories" order="name" editable />
));

export const card = page("/card", "Expenses", () => (
  <Row>
    <Stat id="this-month" label="This month" value={spent(monthOf(today()))} format="money" />
    <Stat id="last-month" label="Last month" value={spent(before(monthOf(today())))} format="money" />
  </Row>
));
