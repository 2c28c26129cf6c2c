// Budgets and prices.

import "./costs.css";
import { type FormEvent, useState } from "react";
import type { BudgetForm, Budgets, Cost } from "../../api/bindings";
import { cache, useAnswer, useCommand } from "../../api/hooks";
import { Button } from "../../kit/Button";
import { TextField } from "../../kit/fields";
import { Section } from "../../kit/layout";
import { figure } from "../../kit/locale";
import { Notice } from "../../kit/Status";
import { Answered } from "../../kit/states";
import { costInWords, exact, exactTokens, withoutAmount } from "./money";
import { Prices } from "./Prices";

export function BudgetSettings() {
  return (
    <>
      <Answered query={useAnswer("budgets", {})}>{(budgets) => <Limits budgets={budgets} />}</Answered>
      <Prices />
    </>
  );
}

const ABOUT = "A budget warns at 80%. At 100% background work is held, and what you ask for by hand goes on.";

const spent = (cost: Cost) => (withoutAmount(cost) ? `only ${withoutAmount(cost)} calls` : costInWords(cost));

function Limits({ budgets }: { budgets: Budgets }) {
  const [edits, setEdits] = useState<BudgetForm>({});
  const save = useCommand("budgets_set", {
    says: "Saved the limits",
    showsFailure: true,
    done: (now) => {
      cache.setQueryData(["budgets", {}], now);
      setEdits({});
    },
  });
  const isCapped = edits.capBackground ?? budgets.capBackground;
  const submit = (event: FormEvent) => {
    event.preventDefault();
    save.mutate({ form: edits });
  };
  const limit = (field: Exclude<keyof BudgetForm, "capBackground">, label: string, now: string, help: string) => (
    <TextField
      label={label}
      help={help}
      failure={save.error?.field === field ? save.error.message : undefined}
      className="input digits"
      inputMode="decimal"
      placeholder={field === "daily" ? "None" : "Default"}
      disabled={field === "backgroundTokens" && !isCapped}
      value={edits[field] ?? now}
      onChange={(text) => setEdits({ ...edits, [field]: text })}
    />
  );
  const usedTokens = `Unpriced and local models count too. Today: ${figure(budgets.backgroundTokensToday)}.`;
  return (
    <Section title="Limits" about={ABOUT}>
      <form className="card padded stack" onSubmit={submit}>
        <div className="cost-fields cost-limits">
          {limit("monthly", "Monthly budget ($)", exact(budgets.monthly), `This month: ${spent(budgets.month)}.`)}
          {limit("daily", "Daily budget ($)", exact(budgets.daily), `Today: ${spent(budgets.today)}.`)}
          {limit(
            "build",
            "Cap for one build ($)",
            exact(budgets.build),
            "A build or change stops there, and can be retried.",
          )}
          {limit("backgroundTokens", "Background tokens a day", exactTokens(budgets.backgroundTokens), usedTokens)}
        </div>
        {save.error && !save.error.field && <Notice is="fail">{save.error.message}</Notice>}
        <div className="line">
          <label className="line grow">
            <input
              type="checkbox"
              checked={isCapped}
              onChange={(event) => setEdits({ ...edits, capBackground: event.target.checked })}
            />
            Cap background work
          </label>
          <Button look="primary" type="submit" busy={save.isPending} disabled={Object.keys(edits).length === 0}>
            Save
          </Button>
        </div>
      </form>
    </Section>
  );
}
