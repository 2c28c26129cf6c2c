// Asking feeds for what is new, and bringing in a list of them.

import { useIsMutating, useMutation } from "@tanstack/react-query";
import { RefreshCw, Square } from "lucide-react";
import type { ComponentProps } from "react";
import type { FeedId, FeedWork } from "../../api/bindings";
import { command } from "../../api/command";
import { useCommand } from "../../api/hooks";
import { Button } from "../../kit/Button";
import { toast } from "../../kit/toast";
import { counted } from "../../kit/words";

const REFRESHING = { mutationKey: ["feeds_refresh"] };

export function entries(count: number) {
  return counted(count, "entry", "entries");
}

export function brought(filed: number, held: number) {
  if (filed + held === 0) return "Nothing new";
  return `Filed ${entries(filed)}${held > 0 ? `, and held back ${held}` : ""}`;
}

/** Says what happened, with the first of any problems. */
export function report(happened: string, [first, ...more]: string[]) {
  if (first) toast("fail", `${happened}. ${first}${more.length > 0 ? ` And ${counted(more.length, "other")}.` : ""}`);
  else toast("ok", happened);
}

/** It has a key, so that the heading shows it whoever started it. */
export function useRefresh() {
  return useMutation({
    ...REFRESHING,
    mutationFn: (feed?: FeedId) => command("feeds_refresh", { feed }),
    onSuccess: ({ filed, held, problems }) => report(brought(filed, held), problems),
    onError: ({ code, message }) => toast(code === "cancelled" ? "info" : "fail", message),
  });
}

export function Stop({ what }: { what: FeedWork }) {
  const stop = useCommand("feeds_stop");
  return (
    <Button look="quiet" icon={Square} aria-label={`Stop ${what}`} onClick={() => stop.mutate({ work: what })}>
      Stop
    </Button>
  );
}

export function RefreshFeeds() {
  const refresh = useRefresh();
  const busy = useIsMutating(REFRESHING) > 0;
  return (
    <>
      {busy && <Stop what="refreshing" />}
      <Button icon={RefreshCw} shortcut="r" busy={busy} onClick={() => refresh.mutate(undefined)}>
        Refresh
      </Button>
    </>
  );
}

export function ImportFeeds(props: ComponentProps<typeof Button>) {
  const refresh = useRefresh();
  const importing = useCommand("feeds_import", {
    done: (imported) => {
      if (!imported) return;
      const { added, known, paused, problems } = imported;
      report(`Added ${counted(added, "feed")}${known > 0 ? `. You followed ${known} already` : ""}`, problems);
      if (added > paused) refresh.mutate(undefined);
    },
  });
  return (
    <Button {...props} busy={importing.isPending} onClick={() => importing.mutate({ classification: "internal" })} />
  );
}
