// The module "whittle".
import type * as Sdk from "../whittle";
import { ask } from "./host";

export {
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
  Pivot,
  Progress,
  Reveal,
  Row,
  Section,
  Stat,
  Tab,
  Table,
  Tabs,
  Text,
  Timer,
} from "./components";
export { external, page, read, transaction, write } from "./define";
export { z } from "./inputs";
export { createElement } from "./jsx-runtime";
export { askModel, callApp, csv, folder, notify } from "./reach";
export { reminder } from "./reminder";
export { sql } from "./sql";
export { addDays, daysBetween, now, today } from "./time";

export const fail: typeof Sdk.fail = (sentence, field) => ask<never>("fail", String(sentence), field);
export const format: typeof Sdk.format = (value, as) => ask("format", value, as);
