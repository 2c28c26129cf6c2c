// The locale that dates, numbers and money are shown and typed in.

import { useAnswer, useCommand } from "../../api/hooks";
import { SelectField } from "../../kit/fields";
import { Section } from "../../kit/layout";
import { Answered } from "../../kit/states";

/** Any other can be written in the config. */
const COMMON =
  `ar-EG bg-BG ca-ES cs-CZ da-DK de-AT de-CH de-DE el-GR en-AU en-CA en-GB en-IE en-IN en-NZ en-SG en-US en-ZA es-AR es-CO
  es-ES es-MX et-EE fi-FI fr-BE fr-CA fr-CH fr-FR he-IL hi-IN hr-HR hu-HU id-ID it-IT ja-JP ko-KR lt-LT lv-LV nb-NO nl-BE
  nl-NL pl-PL pt-BR pt-PT ro-RO ru-RU sk-SK sl-SI sv-SE th-TH tr-TR uk-UA vi-VN zh-CN zh-TW`.split(/\s+/);

const names = new Intl.DisplayNames("en", { type: "language", languageDisplay: "standard" });
const nameOf = (tag: string) => names.of(new Intl.Locale(tag).baseName) ?? tag;

export function Formats() {
  const set = useCommand("locale_set", { says: "Formats changed" });
  return (
    <Section
      title="Dates and numbers"
      about="How they are shown. What you type is read by it too, and your apps sort names by it."
    >
      <Answered query={useAnswer("locale", {})}>
        {({ chosen, system, date, datePattern, number, weekStart }) => {
          const tags = [...new Set([...COMMON, ...(chosen ? [chosen] : [])])];
          const choices = tags.map((value) => ({ value, label: nameOf(value) }));
          choices.sort((a, b) => a.label.localeCompare(b.label));
          // 1 January 2024 was a Monday.
          const weekday = new Date(2024, 0, weekStart).toLocaleDateString("en", { weekday: "long" });
          return (
            <SelectField
              label="Locale"
              help={`${date}, typed as ${datePattern} · ${number} · weeks begin on ${weekday}`}
              value={chosen ?? ""}
              choices={[{ value: "", label: `As the system: ${nameOf(system)}` }, ...choices]}
              onChange={(locale) => set.mutate({ locale: locale || null })}
            />
          );
        }}
      </Answered>
    </Section>
  );
}
