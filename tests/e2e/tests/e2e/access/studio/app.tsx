import {
  Badge,
  Board,
  Button,
  Calendar,
  Cards,
  Chart,
  Checklist,
  Detail,
  Dialog,
  Filter,
  Form,
  Heatmap,
  Link,
  List,
  Markdown,
  now,
  Pivot,
  Progress,
  page,
  Reveal,
  Row,
  Section,
  Stat,
  sql,
  Tab,
  Table,
  Tabs,
  Text,
  Timer,
  z,
} from "whittle";

const show = ["name", "client_id", "price", "due"];
const remove = { label: "Remove", run: "jobs.delete", confirm: "Remove this job?", danger: true };

export const home = page("/", "Overview", { search: z.string().default(""), paid: z.boolean().default(false) }, () => (
  <>
    <Filter id="filter" />
    <Row>
      <Stat id="jobs" label="Jobs" value={sql`select id from jobs`.count()} previous={2} good="up" />
      <Stat id="owed" label="Owed" value={240000} format="money" tone="warn" hint="Before tax" />
      <Progress id="goal" label="This year" value={7} max={12} goal />
      <Timer id="bench" label="At the bench" since={now()} />
    </Row>
    <Section title="This week" description="What is on the bench">
      <Text tone="muted">The oil needs a day.</Text>
      <Link to="/board">See the board</Link>
      <Row>
        <Badge tone="ok">On time</Badge>
        <Badge tone="warn">Tight</Badge>
        <Badge tone="fail">Late</Badge>
      </Row>
      <Markdown>{"# Finishes\n\nUse **hard wax**, as [the maker](https://example.com) says.\n\n- [x] Sand"}</Markdown>
      <Reveal label="Show the recipe">
        <Text>Two parts oil to one of wax.</Text>
      </Reveal>
      <Button label="Remove the bookcase" run="jobs.delete" input={{ id: 3 }} confirm="Remove it?" danger />
      <Dialog label="New job">
        <Form id="add" table="jobs" />
      </Dialog>
    </Section>
    <Tabs>
      <Tab label="List">
        <List id="list" table="jobs" show={show} link="/jobs/:id" actions={[remove]} />
      </Tab>
      <Tab label="Cards">
        <Cards id="cards" table="jobs" show={show} image="photo" editable />
      </Tab>
    </Tabs>
  </>
));

export const table = page("/table", "Table", () => <Table id="jobs" table="jobs" editable totals actions={[remove]} />);

export const board = page("/board", "Board", () => (
  <>
    <Board id="board" table="jobs" group="stage" sum="price" show={show} editable />
    <Checklist id="paid" table="jobs" done="paid" show={["name", "due"]} editable />
  </>
));

export const calendar = page("/calendar", "Calendar", () => <Calendar id="due" table="jobs" date="due" editable />);

export const figures = page("/figures", "Figures", () => (
  <>
    <Row>
      <Chart id="bar" type="bar" table="jobs" x="stage" y="price" series="client_id" stacked />
      <Chart id="pie" type="pie" table="jobs" x="stage" y="price" />
    </Row>
    <Chart id="line" type="line" table="jobs" x="due" y="price" />
    <Chart id="dots" type="scatter" table="jobs" x="stars" y="price" label="name" />
    <Heatmap id="days" table="jobs" date="due" />
    <Pivot id="pivot" table="jobs" row="client_id" column="stage" value="price" />
  </>
));

export const job = page("/jobs/:id", "Job", ({ id }) => <Detail id="job" table="jobs" row={id} editable />);
