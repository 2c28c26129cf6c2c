// Today: the idea box, what needs the person, builds in progress and the apps.

import "../surfaces.css";
import { useLayoutEffect } from "react";
import { useAnswer } from "../../api/hooks";
import { Heading, Section } from "../../kit/layout";
import { lazily } from "../../kit/lazily";
import { Answered } from "../../kit/states";
import { AppCards } from "../apps/AppCards";
import { Starters } from "../apps/Starters";
import { BuildsInProgress } from "./BuildsInProgress";
import { IdeaBox } from "./IdeaBox";

const NeedsYou = lazily(async () => (await import("./NeedsYou")).NeedsYou);
const ConnectModel = lazily(async () => (await import("./ConnectModel")).ConnectModel);
const BackupAge = lazily(async () => (await import("../data/BackupAge")).BackupAge);

export function Today() {
  const apps = useAnswer("apps", {});
  const builds = useAnswer("builds", {});
  const needs = useAnswer("needs", {});
  const tasks = useAnswer("tasks", {});
  const settings = useAnswer("model_settings", {});
  const usable = [apps, builds, needs, tasks, settings].every((query) => !query.isPending);
  useLayoutEffect(() => {
    if (usable) performance.mark("usable");
  }, [usable]);

  return (
    <div className="screen">
      <Heading title="What do you want to build?" />
      <IdeaBox />
      {/* All at once, so that nothing jumps as the answers arrive. */}
      {usable && (
        <>
          <Answered query={needs}>
            {(needs) =>
              (needs.length > 0 || !!tasks.data?.length) && (
                <Section title="Needs you">
                  <NeedsYou needs={needs} tasks={tasks.data ?? []} />
                </Section>
              )
            }
          </Answered>
          <Answered query={settings}>
            {(settings) => !settings.defaultModel && !settings.configError && <ConnectModel settings={settings} />}
          </Answered>
          <Answered query={builds}>
            {(builds) => <BuildsInProgress builds={builds} needs={needs.data ?? []} />}
          </Answered>
          <Answered query={apps}>
            {(apps) =>
              apps.length === 0 ? (
                <Starters />
              ) : (
                <Section title="Your apps">
                  <AppCards apps={apps} withCards />
                </Section>
              )
            }
          </Answered>
          <BackupAge />
        </>
      )}
    </div>
  );
}
