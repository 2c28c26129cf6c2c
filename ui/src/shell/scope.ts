// The project that the selector names, and what belongs to it. The host decides that.

import { type UseQueryResult, useQuery } from "@tanstack/react-query";
import type { AppId, ProjectScope } from "../api/bindings";
import { command } from "../api/command";
import { ask } from "../api/hooks";
import { useStore } from "../kit/store";
import { toast } from "../kit/toast";
import { savedInMain } from "./alone";

export const scope = savedInMain<number | null>("project", null);

/** Undefined while it is on all projects. */
export const useScope = () => useStore(scope) ?? undefined;

function useMembers() {
  const project = useScope();
  const query = useQuery({ ...ask("scope", { project: project ?? 0 }), enabled: project !== undefined });
  return { members: query.data, isPending: query.isLoading };
}

function testsOf(members: ProjectScope | undefined) {
  return {
    app: (id: AppId) => members?.apps.includes(id) ?? true,
    connection: (id: number) => members?.connections.includes(id) ?? true,
    bot: (id: number) => members?.bots.includes(id) ?? true,
    workflow: (id: number) => members?.workflows.includes(id) ?? true,
    build: (id: number) => members?.builds.includes(id) ?? true,
  };
}

export const useInScope = () => testsOf(useMembers().members);

/** The same list, with only what is in the project. It is pending until that is known. */
export function useScoped<T>(list: UseQueryResult<T[]>, isIn: (item: T, has: ReturnType<typeof testsOf>) => boolean) {
  const { members, isPending } = useMembers();
  if (!members && !isPending) return list;
  const data = members && list.data?.filter((item) => isIn(item, testsOf(members)));
  return { ...list, data, isPending: isPending || list.isPending } as UseQueryResult<T[]>;
}

/** An app that is made while a project is selected belongs to it, or it would vanish from the lists. */
export function joinScope(app: AppId) {
  const project = scope.get();
  if (project === null) return;
  command("project_link", { project, to: { app }, linked: true }).catch((failure) => toast("fail", failure.message));
}
