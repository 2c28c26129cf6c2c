// Setting the price of one model.

import { type FormEvent, useState } from "react";
import type { PriceForm, Rates, Tariff } from "../../api/bindings";
import { useCommand } from "../../api/hooks";
import { Dialog, DialogFoot } from "../../kit/Dialog";
import { SelectField, TextField } from "../../kit/fields";
import { Notice } from "../../kit/Status";
import { exact } from "./money";

export type Priced = { provider: string; model: string; tariff?: Tariff };

export const RATES = [
  ["input", "Input"],
  ["cached", "Cached"],
  ["cacheWrite", "Cache write"],
  ["output", "Output"],
] as const;

const typed = (rates?: Rates) => RATES.map(([rate]) => exact(rates?.[rate])) as PriceForm["rates"];

type Props = { price: Priced; routes: string[]; onClose: () => void };

export function PriceDialog({ price: { provider, model, tariff }, routes, onClose }: Props) {
  const [isLong, setLong] = useState(!!tariff?.long);
  const [form, setForm] = useState<PriceForm>({
    provider,
    model,
    rates: typed(tariff?.rates),
    longAbove: `${tariff?.long?.above ?? ""}`,
    longRates: typed(tariff?.long?.rates),
  });
  const save = useCommand("price_set", {
    says: "Saved. It holds from the next call",
    done: onClose,
    showsFailure: true,
  });
  const submit = (event: FormEvent) => {
    event.preventDefault();
    save.mutate({ form: isLong ? form : { ...form, longAbove: "", longRates: typed() } });
  };
  const input = (
    field: string,
    label: string,
    value: string,
    edit: (value: string) => Partial<PriceForm>,
    placeholder = "",
  ) => (
    <TextField
      key={field}
      label={label}
      aria-invalid={save.error?.field === field}
      placeholder={placeholder}
      value={value}
      onChange={(text) => setForm({ ...form, ...edit(text) })}
    />
  );
  const rates = (name: "rates" | "longRates", legend: string) => (
    <fieldset className="cost-fields" aria-label={legend}>
      {RATES.map(([rate, label], at) => {
        const edit = (value: string) => ({ [name]: form[name].map((old, place) => (place === at ? value : old)) });
        return input(`${name}.${at}`, label, form[name][at] ?? "", edit, rate.startsWith("cache") ? "As input" : "");
      })}
    </fieldset>
  );
  return (
    <Dialog title={model ? `The price of ${model}` : "Add a price"} onClose={onClose}>
      <form className="stack" onSubmit={submit}>
        <p className="soft">US dollars for a million tokens. Earlier runs keep the price of their day.</p>
        {!model && (
          <div className="cost-fields">
            <SelectField
              label="Route"
              value={form.provider}
              choices={routes.map((value) => ({ value, label: value }))}
              onChange={(provider) => setForm({ ...form, provider })}
            />
            {input("model", "Model", form.model, (model) => ({ model }))}
          </div>
        )}
        {rates("rates", "Rates")}
        <label className="line">
          <input type="checkbox" checked={isLong} onChange={(event) => setLong(event.target.checked)} />
          Long prompts cost more
        </label>
        {isLong && input("longAbove", "Above how many tokens", form.longAbove, (longAbove) => ({ longAbove }))}
        {isLong && rates("longRates", "Rates for long prompts")}
        {save.error && <Notice is="fail">{save.error.message}</Notice>}
        <DialogFoot onCancel={onClose} busy={save.isPending}>
          Save price
        </DialogFoot>
      </form>
    </Dialog>
  );
}
