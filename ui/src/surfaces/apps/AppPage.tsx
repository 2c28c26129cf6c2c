// One page of an app, live or in a preview, or else why it cannot be drawn.

import "./apps.css";
import { useQuery } from "@tanstack/react-query";
import { ChevronLeft } from "lucide-react";
import { useEffect } from "react";
import type { PageLink } from "../../api/bindings";
import { ask } from "../../api/hooks";
import { Loading } from "../../kit/states";
import { toast } from "../../kit/toast";
import { Fault } from "../../renderer/faults";
import { PageView } from "../../renderer/PageView";
import { useLastPage } from "../../renderer/page";
import { goInstead, pageOf, type Target } from "../../shell/navigation";
import { address, listedPage } from "../../shell/place";

type Props = { target: Target; path: string; about: { name: string; pages: PageLink[] } | undefined };

export function AppPage({ target, path, about }: Props) {
  const { app, stage } = target;
  const { data, error, isFetching, isPending, refetch } = useQuery({
    ...ask("page", { app, stage, path }),
    // A preview's page may be of an earlier draft by the time that it is next shown.
    ...(stage === "preview" && { gcTime: 0 }),
  });
  // A live app's last good page stays beneath a later failure, and with it any typing.
  const last = useLastPage(path, data);
  const shown = error && stage === "preview" ? undefined : last;
  // A failure that is being asked about again may be of an earlier release.
  const gone = !!about && path !== "/" && error?.code === "not_found" && !isFetching;
  useEffect(() => {
    if (!gone) return;
    goInstead(pageOf({ app, stage }));
    toast("info", `There is no longer a page at ${path}.`);
  }, [gone, app, stage, path]);
  if (gone) return null;
  return (
    <>
      {about && !listedPage(about, path) && (
        <a className="line faint way-home" href={address(pageOf(target))}>
          <ChevronLeft />
          {about.name}
        </a>
      )}
      {error && (
        <Fault app={app} failure={error} retry={refetch}>
          {about && stage === "live" && (
            <a className="button" href={address({ at: "history", app })}>
              History
            </a>
          )}
        </Fault>
      )}
      {shown ? <PageView target={target} {...shown} /> : isPending && <Loading />}
    </>
  );
}
