// `z` only describes inputs. The host validates them, as it does those of the built-in operations.
import type * as Sdk from "../whittle";

interface Description {
  kind: string;
  rules?: { test: string; bound?: number; message?: string }[];
  [detail: string]: unknown;
}

class Input {
  description: Description;
  shape?: Sdk.Shape;

  constructor(description: Description) {
    this.description = description;
  }

  with(details: object): Input {
    return new Input({ ...this.description, ...details });
  }

  rule(test: string, bound?: number, message?: string): Input {
    return this.with({ rules: [...(this.description.rules ?? []), { test, bound, message }] });
  }

  optional() {
    return this.with({ optional: true });
  }
  nullable() {
    return this.with({ nullable: true });
  }
  nullish() {
    return this.optional().nullable();
  }
  default(value: unknown) {
    const isQuery = this.description.period && typeof value === "object";
    return this.with(isQuery ? { opens: value } : { default: value });
  }
  describe(help: string) {
    return this.with({ help });
  }
  label(label: string) {
    return this.with({ label });
  }
  trim() {
    return this.with({ trim: true });
  }
  multiline() {
    return this.with({ multiline: true });
  }
  suggest(suggests: string) {
    return this.with({ suggests });
  }
  int() {
    return this.description.kind === "real" ? this.with({ kind: "integer" }) : this;
  }
  min(least: number, message?: string) {
    return this.rule("min", least, message);
  }
  max(most: number, message?: string) {
    return this.rule("max", most, message);
  }
  gte(least: number, message?: string) {
    return this.min(least, message);
  }
  lte(most: number, message?: string) {
    return this.max(most, message);
  }
  gt(above: number, message?: string) {
    return this.rule("above", above, message);
  }
  lt(below: number, message?: string) {
    return this.rule("below", below, message);
  }
  positive(message?: string) {
    return this.gt(0, message);
  }
  nonnegative(message?: string) {
    return this.min(0, message);
  }
  length(exactly: number, message?: string) {
    return this.min(exactly, message).max(exactly, message);
  }
  nonempty(message?: string) {
    return this.min(1, message);
  }
  email(message?: string) {
    return this.rule("email", undefined, message);
  }
  url(message?: string) {
    return this.rule("url", undefined, message);
  }
  toJSON() {
    return this.description;
  }
}

/** Named inputs in order, from `{ … }` or `z.object({ … })`. */
export function fieldsOf(inputs: object): [string, unknown][] {
  const fields = Object.entries(inputs instanceof Input ? (inputs.shape ?? {}) : inputs);
  const stray = fields.find(([, input]) => !(input instanceof Input));
  if (stray) throw new TypeError(`Describe the input ${stray[0]} with z, such as z.string().`);
  return fields;
}

const of = (kind: string) => () => new Input({ kind });

// One class serves every kind, and the declarations say which methods each kind offers.
export const z = {
  string: of("text"),
  email: () => of("text")().email(),
  url: () => of("text")().url(),
  markdown: of("markdown"),
  file: of("file"),
  image: of("image"),
  link: of("link"),
  address: () => new Input({ kind: "link", address: true }),
  rating: (stars = 5) => of("rating")().max(stars),
  tags: of("tags"),
  number: of("real"),
  int: of("integer"),
  money: of("money"),
  boolean: of("boolean"),
  date: of("date"),
  datetime: of("datetime"),
  time: of("time"),
  period: (period: string) => new Input({ kind: "date", optional: true, period }),
  enum: (choices: readonly string[]) => new Input({ kind: "text", choices }),
  ref: (references: string) => new Input({ kind: "integer", references }),
  array: (item: Input) => new Input({ kind: "text", item }),
  object: (shape: Sdk.Shape) => Object.assign(new Input({ kind: "text", fields: fieldsOf(shape) }), { shape }),
} satisfies Record<keyof typeof Sdk.z, unknown>;
