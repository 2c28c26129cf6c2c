// The table of prices.

import { Pencil, Plus, RotateCcw, Search } from "lucide-react";
import { useState } from "react";
import type { ModelPrice, PriceTable } from "../../api/bindings";
import { useAnswer, useCommand } from "../../api/hooks";
import { Button, IconButton } from "../../kit/Button";
import { Section } from "../../kit/layout";
import { Notice } from "../../kit/Status";
import { Answered, Empty } from "../../kit/states";
import { modelParts } from "../../kit/words";
import { dayInWords, rateInWords, tokens } from "./money";
import { PriceDialog, type Priced, RATES } from "./PriceDialog";

const AT_FIRST = 12;

export function Prices() {
  return <Answered query={useAnswer("prices", {})}>{(table) => <Table table={table} />}</Answered>;
}

function Table({ table }: { table: PriceTable }) {
  const [search, setSearch] = useState("");
  const [all, setAll] = useState(false);
  const [editing, setEditing] = useState<Priced | null>(null);
  const used = useAnswer("cost_report", { days: 30 }).data?.byModel ?? [];
  const routes = useAnswer("bills", {}).data?.routes ?? [];
  const isUsed = ({ model }: ModelPrice) => used.some(({ name }) => name === model || name.startsWith(`${model}-20`));
  const rank = (price: ModelPrice) => (price.edited ? 0 : isUsed(price) ? 1 : 2);
  const words = search.toLowerCase().split(/[\s:]+/);
  const found = table.prices
    .filter(({ provider, model }) => words.every((word) => `${provider} ${model}`.toLowerCase().includes(word)))
    .sort((a, b) => rank(a) - rank(b));
  const unpriced = used.filter(
    ({ name, cost }) => cost.unpriced > 0 && !table.prices.some(({ model, edited }) => edited && model === name),
  );
  const about = `US dollars for a million tokens, taken from ${table.source} on ${dayInWords(table.dated, true)}.`;
  const add = (
    <Button icon={Plus} data-command="Add a price" onClick={() => setEditing({ provider: routes[0] ?? "", model: "" })}>
      Add a price
    </Button>
  );
  return (
    <Section title="Prices" about={about} actions={routes.length > 0 && add}>
      {unpriced.map(({ id, name }) => (
        <Notice
          key={id}
          is="info"
          word="Unpriced"
          actions={
            <Button onClick={() => setEditing({ provider: modelParts(id).route, model: name })}>Set a price</Button>
          }
        >
          <code>{id}</code> has no price, so budgets do not count it.
        </Notice>
      ))}
      <input
        className="input"
        type="search"
        aria-label="Search prices"
        placeholder={`Search ${table.prices.length} models`}
        value={search}
        onChange={(event) => setSearch(event.target.value)}
      />
      <div className="card cost-scroll">
        {found.length === 0 ? (
          <Empty icon={Search} title="No price matches. You can add your own." />
        ) : (
          <table className="ruled cost-table" aria-label="Prices">
            <thead>
              <tr>
                <th>Model</th>
                {RATES.map(([, label]) => (
                  <th key={label}>{label}</th>
                ))}
                <td />
              </tr>
            </thead>
            <tbody>
              {found.slice(0, all ? undefined : AT_FIRST).map((price) => (
                <Row key={`${price.provider}:${price.model}`} price={price} edit={() => setEditing(price)} />
              ))}
            </tbody>
          </table>
        )}
        {!all && found.length > AT_FIRST && (
          <button type="button" className="cost-more faint" onClick={() => setAll(true)}>
            Show {found.length - AT_FIRST} more
          </button>
        )}
      </div>
      {editing && <PriceDialog price={editing} routes={routes} onClose={() => setEditing(null)} />}
    </Section>
  );
}

function Row({ price, edit }: { price: ModelPrice; edit: () => void }) {
  const { provider, model, tariff, edited, shipped } = price;
  const reset = useCommand("price_reset", { says: shipped ? "Back to the shipped price" : "Forgot your price" });
  return (
    <tr>
      <th scope="row" className="cost-wraps">
        <code>{model}</code> <span className="faint">{provider}</span>{" "}
        {edited && <span className="badge">Yours, {dayInWords(edited)}</span>}
        {tariff.long && <p className="faint">Prompts above {tokens(tariff.long.above)} tokens</p>}
      </th>
      {RATES.map(([rate]) => (
        <td key={rate}>
          {rateInWords(tariff.rates[rate]) || <span className="faint">–</span>}
          {tariff.long && <p className="faint">{rateInWords(tariff.long.rates[rate]) || "–"}</p>}
        </td>
      ))}
      <td className="cost-actions">
        {edited && (
          <IconButton
            icon={RotateCcw}
            label={`Forget your price for ${model}`}
            onClick={() => reset.mutate({ provider, model })}
          />
        )}
        <IconButton icon={Pencil} label={`Edit the price of ${model}`} onClick={edit} />
      </td>
    </tr>
  );
}
