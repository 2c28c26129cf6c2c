// Settings, one page at a time.

import { catchUp } from "../../api/changes";
import { useAnswer } from "../../api/hooks";
import { Heading, Section } from "../../kit/layout";
import { Answered, Failed } from "../../kit/states";
import { useStore } from "../../kit/store";
import { SETTINGS, type SettingsPage } from "../../shell/place";
import { THEMES, theme } from "../../shell/theme";
import { StandingAnswers } from "../approvals/StandingAnswers";
import { BudgetSettings } from "../costs/BudgetSettings";
import { EvaluationSettings } from "../evaluation/EvaluationSettings";
import { LabSettings } from "../lab/promote/LabSettings";
import { McpSettings } from "../mcp/McpSettings";
import { MemorySettings } from "../memory/MemorySettings";
import { PingSettings } from "../pings/PingSettings";
import { AppsOnlySetting } from "../today/AppsOnlySetting";
import { RunSettings } from "../traces/RunSettings";
import { WebSettings } from "../web/WebSettings";
import { About } from "./About";
import { Backups } from "./Backups";
import { Desktop } from "./Desktop";
import { Formats } from "./Formats";
import { Instructions } from "./Instructions";
import { Models } from "./Models";
import { Routing } from "./Routing";

const ABOUT: Record<SettingsPage, string> = {
  models: "A route is a way to reach models, on this machine or in the cloud.",
  routing: "Which routes may see what. This is decided before anything is sent, and never falls back to another route.",
  evaluation:
    "Is a model good enough? It builds and changes twelve apps, which are judged by checks that it never sees.",
  budget: "Limits on what models may cost, and the prices that costs are worked out from.",
  memory: "Facts that Ask keeps from one conversation to the next.",
  engineer: "Your standing words to the engineer, which it is given in every interview, build and change.",
  lab: "Where a variant goes once it has proved itself.",
  web: "The engineer can search and read pages, to learn how an outside service works. What it builds after that waits for your review.",
  runs: "How many runs go at once, how long their record is kept, and where else it is sent.",
  backups: "Once a day, Whittle copies all your apps, data and settings to a folder, and verifies the copy.",
  approvals:
    "Standing answers: what Ask, MCP clients and workflows may do without asking. A schedule is its own answer.",
  mcp: "Let Claude Code, Cursor or Codex use your apps and build new ones.",
  notifications: "What Whittle tells you, where and when. Needs you always has all that waits.",
  desktop: "How Whittle starts, and how you reach it from anywhere.",
  appearance: "How Whittle and your apps look.",
  about: "Which Whittle this is, and how it is kept up to date.",
};

export function Settings({ page }: { page: SettingsPage }) {
  return (
    <div className="screen">
      <Heading title={SETTINGS[page]} about={ABOUT[page]} />
      <Page page={page} />
    </div>
  );
}

function Page({ page }: { page: SettingsPage }) {
  switch (page) {
    case "models":
    case "routing":
      return <Configured page={page} />;
    case "evaluation":
      return <EvaluationSettings />;
    case "budget":
      return <BudgetSettings />;
    case "memory":
      return <MemorySettings />;
    case "engineer":
      return <Instructions />;
    case "lab":
      return <LabSettings />;
    case "web":
      return <WebSettings />;
    case "runs":
      return <RunSettings />;
    case "backups":
      return <Backups />;
    case "approvals":
      return <StandingAnswers />;
    case "mcp":
      return <McpSettings />;
    case "notifications":
      return <PingSettings />;
    case "desktop":
      return <Desktop />;
    case "about":
      return <About />;
    case "appearance":
      return (
        <>
          <Appearance />
          <AppsOnlySetting />
          <Formats />
        </>
      );
  }
}

function Configured({ page }: { page: "models" | "routing" }) {
  return (
    <Answered query={useAnswer("model_settings", {})}>
      {(settings) => (
        <>
          {settings.configError ? (
            <Failed message={settings.configError.message} retry={() => catchUp({ kind: "config" })} />
          ) : page === "models" ? (
            <Models settings={settings} />
          ) : (
            <Routing settings={settings} />
          )}
          <p className="faint">
            These settings are in <code>{settings.configPath}</code>, which you can edit. Keys are never in a file.
          </p>
        </>
      )}
    </Answered>
  );
}

function Appearance() {
  const chosen = useStore(theme);
  return (
    <Section title="Theme">
      <div className="themes">
        {THEMES.map(({ value, label, icon: Icon }) => (
          <button
            key={value}
            type="button"
            className="card line"
            aria-pressed={value === chosen}
            onClick={() => theme.set(value)}
          >
            <Icon />
            {label}
          </button>
        ))}
      </div>
    </Section>
  );
}
