// A conversation that has yet to begin: the way to a model, or a few things to ask.

import { Activity, Cpu, Hammer, MessageSquare, Radar } from "lucide-react";
import type { ReactNode } from "react";
import type { App, AskChip } from "../../api/bindings";
import { useAnswer } from "../../api/hooks";
import { AppIcon } from "../../kit/AppIcon";
import { Empty } from "../../kit/states";
import { useStore } from "../../kit/store";
import { here } from "../../shell/navigation";
import { address, type Place } from "../../shell/place";
import { withChips } from "./chips";
import { reviseAndReturn } from "./opening";
import { useChoice } from "./sending";

const OF_APPS = [
  (name: string) => `What is new in ${name} this week?`,
  (name: string) => `Sum up last month in ${name}`,
  (name: string) => `Does anything in ${name} need my attention?`,
];

type Suggestion = { text: string; icon: ReactNode; chip?: AskChip };

function suggestions(apps: App[], place: Place): Suggestion[] {
  const open = apps.find(({ id }) => "app" in place && id === place.app);
  const about = open ? OF_APPS.map(() => open) : apps.toSorted((a, b) => b.activatedAt - a.activatedAt);
  const ofApps = OF_APPS.flatMap((words, index): Suggestion[] => {
    const app = about[index];
    if (!app) return [];
    const chip = open ? undefined : ({ kind: "app", app: app.id } as const);
    return [{ text: words(app.name), icon: <AppIcon name={app.icon} />, chip }];
  });
  if (open) return ofApps;
  if (place.at === "traces" && place.run) return [{ text: "What happened in this run?", icon: <Activity /> }];
  const other =
    apps.length > 0
      ? { text: "Did any run fail this week, and why?", icon: <Activity /> }
      : { text: "Build me an app to track what I spend", icon: <Hammer /> };
  return [...ofApps, other];
}

const OF_BOT = ["What needs me today?", "What has changed since yesterday?"].map(
  (text): Suggestion => ({ text, icon: <MessageSquare /> }),
);

export function Welcome() {
  const { draft, preview } = useChoice(null);
  const apps = useAnswer("apps", {}).data ?? [];
  const configError = useAnswer("model_settings", {}).data?.configError;
  const place = useStore(here);
  const bot = useAnswer("bots", {}).data?.find(({ id }) => id === draft.bot);
  const offered = bot ? OF_BOT : suggestions(apps, place);
  const pick = ({ text, chip }: Suggestion) => {
    reviseAndReturn(null, { text, chips: withChips(draft.chips, chip ? [chip] : []) });
  };
  if (!preview) return <div className="ask-welcome" />;
  if (!preview.routing.model) {
    return (
      <div className="ask-welcome">
        <Empty icon={Cpu} title="Ask needs a model.">
          <p className="faint">{configError?.message ?? "Use one on this machine, or a provider’s."}</p>
          <a className="button primary" href={address({ at: "settings", page: "models" })}>
            Connect a model
          </a>
        </Empty>
      </div>
    );
  }
  return (
    <div className="ask-welcome">
      <Empty
        icon={bot ? Radar : MessageSquare}
        title={bot ? `Talk to ${bot.name}` : "Ask about your apps, or have something done"}
      >
        {bot && <p className="faint">Its sources: {bot.sources.map(({ name }) => name).join(", ") || "none yet"}.</p>}
        <p className="faint">
          {preview.tier === "reader"
            ? "As a reader it only reads, and can change nothing."
            : "It reads what it needs, and asks you before any change."}
        </p>
      </Empty>
      {/* They would replace what has been typed. */}
      <ul className="ask-column" aria-label="Suggestions" inert={!!draft.text}>
        {offered.map((suggestion) => (
          <li key={suggestion.text}>
            <button type="button" className="line" onClick={() => pick(suggestion)}>
              {suggestion.icon}
              <span className="clip">{suggestion.text}</span>
            </button>
          </li>
        ))}
      </ul>
    </div>
  );
}
