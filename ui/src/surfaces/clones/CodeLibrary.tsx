import { Section } from "../../kit/layout";

export function CodeLibrary() {
  return <Section title="Code library">{null}</Section>;
}
