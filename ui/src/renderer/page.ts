// What every part of a page knows about the page.

import { createContext, use, useState } from "react";
import type { Action, Page } from "../api/bindings";
import { useKept } from "../kit/store";
import type { Target } from "../shell/navigation";

export type OpenPage = {
  target: Target;
  path: string;
  currency: string;
  locale: string;
  /** 1 is Monday and 7 Sunday. */
  weekStart: number;
  /** It is being printed or saved, so it has no controls. */
  onPaper?: boolean;
  /** Runs an action, after its question or its form if it has one. */
  perform: (action: Action) => void;
  /** The action that is running now. */
  running: Action | undefined;
};

export const PageContext = createContext<OpenPage | null>(null);

export function usePage(): OpenPage {
  return use(PageContext) as OpenPage;
}

/** State of one part of this page, which lasts through refreshes, activations, filtering and visits elsewhere. */
export function usePageState<T>(part: string, initial: T) {
  const { target, path } = usePage();
  return useKept(`${target.app} ${target.stage} ${path.split("?")[0]} ${part}`, initial);
}

/** The same for an action before and after a refresh. */
export function identify({ label, operation, input }: Action): string {
  return JSON.stringify([label, operation, input]);
}

/** Closes the `Dialog` that a form is in. */
export const CloseDialog = createContext<(() => void) | undefined>(undefined);

/** The last page drawn, with its own address. It stands in while other filters load or fail, so nothing goes blank. */
export function useLastPage(path: string, page: Page | undefined) {
  const [last, setLast] = useState<{ path: string; page: Page }>();
  if (page && (last?.page !== page || last.path !== path)) setLast({ path, page });
  return page ? { path, page } : last;
}
