// The one fixed renderer: draws a page's tree, and holds the dialog of whichever action is open.

import "./renderer.css";
import { useState } from "react";
import type { Action, Page } from "../api/bindings";
import { Confirm } from "../kit/Dialog";
import { Heading } from "../kit/layout";
import { lazily } from "../kit/lazily";
import { useStore } from "../kit/store";
import { here, type Target } from "../shell/navigation";
import { toastFailure } from "./faults";
import { DialogForm } from "./form/ActionForm";
import { arranging, ViewsContext } from "./layout/layout";
import { Nodes } from "./Nodes";
import { PageWorkflows } from "./PageWorkflows";
import { identify, PageContext } from "./page";
import { same } from "./same";
import { useSubmit } from "./submit";
import { actionsOf, hasTable } from "./tree";

const Arrange = lazily(async () => (await import("./layout/Arrange")).Arrange);

/**
 * Several of a page's actions may differ only in how their fields begin, so it is known by its place `among` those.
 * One that was filled in as it was pressed has no place.
 */
type Opened = { action: Action; at: number; among: number };

export function PageView({ target, path, page }: { target: Target; path: string; page: Page }) {
  const isArranged = useStore(arranging)?.app === target.app;
  // As against a card on Today, or a preview.
  const isOpened = useStore(here).at === "app" && target.stage === "live";
  // Held here, since the row or button that opened it may be gone after a refresh.
  const [opened, setOpen] = useState<Opened | null>(null);
  const alike = (action: Action) => actionsOf(page.children).filter((other) => identify(other) === identify(action));
  // An activation may give an open dialog other fields.
  const peers = opened ? alike(opened.action) : [];
  const open = opened && ((peers.length === opened.among && peers[opened.at]) || opened.action);
  const close = () => setOpen(null);
  const submit = useSubmit(target);
  const running = submit.isPending ? submit.variables.action : undefined;

  const run = (action: Action) => submit.mutateAsync({ action }).catch((failure) => toastFailure(target.app, failure));
  const perform = (action: Action) => {
    if (running && identify(running) === identify(action)) return;
    if (action.fields.length === 0 && !action.confirm) return void run(action);
    const peers = alike(action);
    setOpen({ action, at: peers.findIndex((other) => same(other, action)), among: peers.length });
  };
  return (
    <PageContext
      value={{
        target,
        path,
        currency: page.currency,
        locale: page.locale,
        weekStart: page.weekStart,
        perform,
        running,
      }}
    >
      {isArranged && <Arrange />}
      <ViewsContext value={{ views: page.views, hasTable: hasTable(page.children) }}>
        <PageBody page={page} />
      </ViewsContext>
      {isOpened && <PageWorkflows app={target.app} path={path} />}
      {open &&
        (open.fields.length > 0 ? (
          <DialogForm action={open} onClose={close} />
        ) : (
          <Confirm
            title={open.label}
            verb={open.label}
            danger={open.danger}
            onConfirm={() => run(open)}
            onClose={close}
          >
            {open.confirm}
          </Confirm>
        ))}
    </PageContext>
  );
}

/** A row's page is headed by its first large text, such as the row's name, beneath the page's own title. */
function PageBody({ page }: { page: Page }) {
  const [first, ...rest] = page.children;
  const name = page.ofRow && first?.type === "text" && first.large && !first.tone && first.text.trim();
  return (
    <>
      {name ? (
        <hgroup>
          <p className="faint">{page.title}</p>
          <h1>{name}</h1>
        </hgroup>
      ) : (
        <Heading title={page.title} />
      )}
      <Nodes nodes={name ? rest : page.children} />
    </>
  );
}
