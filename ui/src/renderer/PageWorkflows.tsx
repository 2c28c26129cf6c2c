// The workflows that the person has put on a page.

import { useAnswer } from "../api/hooks";
import { lazily } from "../kit/lazily";

const PageWorkflow = lazily(async () => (await import("../surfaces/workflows/PageWorkflow")).PageWorkflow);

export function PageWorkflows({ app, path }: { app: string; path: string }) {
  const { data: workflows = [] } = useAnswer("workflows", {});
  return workflows
    .filter(({ pages }) => pages.some((page) => page.app === app && page.path === path.split("?")[0]))
    .map(({ id }) => <PageWorkflow key={id} id={id} />);
}
