// Today: a briefing under the idea box, read from top to bottom, with a column to glance at beside it.

import "../surfaces.css";
import "./today.css";
import { useLayoutEffect, useState } from "react";
import { prefetch, useAnswer } from "../../api/hooks";
import { Heading } from "../../kit/layout";
import { lazily } from "../../kit/lazily";
import { Answered } from "../../kit/states";
import { useStore } from "../../kit/store";
import { scope, useInScope, useScope } from "../../shell/scope";
import { AppCards } from "../apps/AppCards";
import { Starters } from "../apps/Starters";
import { Commitments } from "../inbox/Commitments";
import { appsOnly } from "./appsOnly";
import { BuildsInProgress } from "./BuildsInProgress";
import { IdeaBox } from "./IdeaBox";
import { Part, Sentence } from "./Sentence";

const NeedsYou = lazily(async () => (await import("./NeedsYou")).NeedsYou);
const ConnectModel = lazily(async () => (await import("./ConnectModel")).ConnectModel);
const BackupAge = lazily(async () => (await import("../data/BackupAge")).BackupAge);
// These move nothing above them as they arrive, so the start does not wait for them.
const Lower = lazily(async () => (await import("./Lower")).Lower);
const Glance = lazily(async () => (await import("./Glance")).Glance);

const COMMITMENTS = 8;
const commitmentsOf = (project?: number) => ({ project, shown: "open", limit: COMMITMENTS }) as const;

/** All that it needs to be usable. */
export function prefetchToday() {
  const project = scope.get() ?? undefined;
  return Promise.all([
    ...(["apps", "builds", "needs", "tasks", "model_settings"] as const).map((name) => prefetch(name, {})),
    prefetch("today_sentence", { project }),
    prefetch("commitments", commitmentsOf(project)),
  ]);
}

export function Today() {
  const project = useScope();
  const inScope = useInScope();
  const whole = !useStore(appsOnly);
  const apps = useAnswer("apps", {});
  const builds = useAnswer("builds", {});
  const needs = useAnswer("needs", {});
  const tasks = useAnswer("tasks", {});
  const settings = useAnswer("model_settings", {});
  const sentence = useAnswer("today_sentence", { project });
  const commitments = useAnswer("commitments", commitmentsOf(project));
  // It stays so while another project's answers come.
  const [usable, setUsable] = useState(false);
  if (!usable && [apps, builds, needs, tasks, settings, sentence, commitments].every((query) => !query.isPending))
    setUsable(true);
  useLayoutEffect(() => {
    if (usable) performance.mark("usable");
  }, [usable]);

  return (
    <div className={whole ? "screen today with-glance" : "screen today"}>
      <div className="briefing">
        <Heading title="What do you want to build?" />
        <IdeaBox />
        {/* All at once, so that nothing jumps as the answers arrive. */}
        {usable && (
          <>
            {whole && <Sentence words={sentence.data ?? []} />}
            <Answered query={needs}>
              {(needs) =>
                (needs.length > 0 || !!tasks.data?.length) && (
                  <Part of="needs" title="Needs you" actions={project && <span className="faint">Not scoped</span>}>
                    <NeedsYou needs={needs} tasks={tasks.data ?? []} />
                  </Part>
                )
              }
            </Answered>
            <Answered query={settings}>
              {(settings) => !settings.defaultModel && !settings.configError && <ConnectModel settings={settings} />}
            </Answered>
            <Answered query={builds}>
              {(builds) => (
                <BuildsInProgress builds={builds.filter(({ id }) => inScope.build(id))} needs={needs.data ?? []} />
              )}
            </Answered>
            {apps.data?.length === 0 && <Starters />}
            {whole && (
              <Part of="commitments" title="Commitments" more="This week">
                <Commitments project={project} most={COMMITMENTS} />
              </Part>
            )}
            <Answered query={apps}>
              {(apps) => {
                const shown = apps.filter(({ id }) => inScope.app(id));
                return (
                  shown.length > 0 && (
                    <Part of="apps" title="Your apps">
                      <AppCards apps={shown} withCards />
                    </Part>
                  )
                );
              }}
            </Answered>
            {whole && <Lower />}
            <BackupAge />
          </>
        )}
      </div>
      {whole && (
        <aside className="glance" aria-label="At a glance">
          {usable && <Glance />}
        </aside>
      )}
    </div>
  );
}
