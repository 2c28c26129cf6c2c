// Providers' bills, beside what was recorded for the same days.

import { Receipt, Trash2 } from "lucide-react";
import { useState } from "react";
import type { Bill, ChosenFile } from "../../api/bindings";
import { useAnswer, useCommand } from "../../api/hooks";
import { Button, IconButton } from "../../kit/Button";
import { Confirm } from "../../kit/Dialog";
import { Section } from "../../kit/layout";
import { Answered, Empty } from "../../kit/states";
import { BillDialog } from "./BillDialog";
import { CostText } from "./CostText";
import { dayInWords, dollars } from "./money";

const ABOUT = "What is unexplained was spent outside Whittle, by unpriced or cut calls, or at other prices.";

const daysOf = ({ firstDay, lastDay }: Bill) => `${dayInWords(firstDay)} – ${dayInWords(lastDay, true)}`;

export function Bills() {
  const list = useAnswer("bills", {});
  const routes = list.data?.routes ?? [];
  const [adding, setAdding] = useState<{ file?: ChosenFile } | null>(null);
  const choose = useCommand("sheet_choose", { done: (file) => file && setAdding({ file }) });
  const actions = routes.length > 0 && (
    <>
      <Button data-command="Import a bill" busy={choose.isPending} onClick={() => choose.mutate({})}>
        Import…
      </Button>
      <Button data-command="Enter a bill" onClick={() => setAdding({})}>
        Enter a bill…
      </Button>
    </>
  );
  return (
    <Section title="Bills" about={list.data?.bills.length ? ABOUT : undefined} actions={actions}>
      <Answered query={list}>
        {({ bills }) => (
          <div className="card cost-scroll">
            {bills.length > 0 ? (
              <BillTable bills={bills} />
            ) : (
              <Empty
                icon={Receipt}
                title={
                  routes.length > 0
                    ? "Add a provider’s bill to see how much of it Whittle explains."
                    : "Once there is a route, you can check its bills here."
                }
              />
            )}
          </div>
        )}
      </Answered>
      {adding && <BillDialog routes={routes} file={adding.file} onClose={() => setAdding(null)} />}
    </Section>
  );
}

function BillTable({ bills }: { bills: Bill[] }) {
  const [doomed, setDoomed] = useState<Bill | null>(null);
  const remove = useCommand("bill_remove", { says: "Removed the bill" });
  return (
    <>
      <table className="ruled cost-table" aria-label="Bills">
        <thead>
          <tr>
            <th>Bill</th>
            <th>Billed</th>
            <th>Recorded</th>
            <th>Unexplained</th>
            <td />
          </tr>
        </thead>
        <tbody>
          {bills.map((bill) => (
            <tr key={`${bill.route} ${bill.month}`}>
              <th scope="row" className="cost-wraps">
                {bill.route} <span className="faint cost-caveats">{daysOf(bill)}</span>
              </th>
              <td>{dollars(bill.billed)}</td>
              <td>{bill.recorded.calls > 0 ? <CostText cost={bill.recorded} /> : "No calls"}</td>
              <td>
                <strong>{dollars(bill.unexplained)}</strong>
                {bill.unexplained < 0 && <span className="faint cost-caveats"> billed less</span>}
              </td>
              <td className="cost-actions">
                <IconButton
                  icon={Trash2}
                  label={`Remove ${bill.route}, ${daysOf(bill)}`}
                  onClick={() => setDoomed(bill)}
                />
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      {doomed && (
        <Confirm
          title="Remove this bill?"
          verb="Remove"
          danger
          onClose={() => setDoomed(null)}
          onConfirm={() => remove.mutate({ route: doomed.route, month: doomed.month })}
        >
          {doomed.route}, {daysOf(doomed)}. What Whittle recorded stays.
        </Confirm>
      )}
    </>
  );
}
