import { askModel, external, Form, page, reminder, Stat, sql, Table, transaction, write, z } from "whittle";

export const water = write("Water every plant", {}, () => {
  sql`update plants set waterings = waterings + 1`.run();
});

export const describe = external("Describe a plant", { id: z.ref("plants") }, ({ id }) => {
  const notes = askModel("Describe a plant.", { maxTokens: 100 });
  transaction(() => sql`update plants set notes = ${notes} where id = ${id}`.run());
});

export const unsown = reminder(
  "Not sown",
  () => sql`select id, name from plants where sown is null`,
  (plant) => `Sow ${plant.name}`,
);

export const home = page("/", "Plants", () => (
  <>
    <Stat id="count" label="Plants" value={sql`select id from plants`.count()} />
    <Table id="plants" query={sql`select id, name, light, height, price, edible, sown, waters_at from plants`} />
  </>
));

export const beds = page("/beds", "Beds", () => [<Form id="add" table="beds" />, <Table id="beds" table="beds" />]);

export const all = page("/all", "Everything", () => <Table id="all" table="plants" editable />);
