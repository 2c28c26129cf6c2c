// Whether the engineer may use the web, and which engine searches it.

import { type FormEvent, useState } from "react";
import type { SearchEngine, WebSettings as Settings } from "../../api/bindings";
import { useAnswer, useCommand } from "../../api/hooks";
import { Button } from "../../kit/Button";
import { TextField } from "../../kit/fields";
import { Section } from "../../kit/layout";
import { Segments } from "../../kit/Segments";
import { Notice, Status } from "../../kit/Status";
import { Answered } from "../../kit/states";
import { KeyField } from "../settings/KeyField";
import { TestSearch } from "./TestSearch";

const ENGINES: Record<SearchEngine, string> = { duckduckgo: "DuckDuckGo", searxng: "SearXNG", brave: "Brave" };

const ABOUT: Record<SearchEngine, string> = {
  duckduckgo: "Needs no key. After many searches it may take this machine for a bot, and refuse for a while.",
  searxng: "A server of your own, which may be on your network. Its settings must allow the JSON format.",
  brave: "Needs a key for the Brave Search API. Each search counts against your plan there.",
};

export function WebSettings() {
  const turn = useCommand("web_turn", { says: (_, { on }) => (on ? "The web is on" : "The web is off") });
  return (
    <Answered query={useAnswer("web_settings", {})}>
      {(now) => (
        <>
          <div className="card rows">
            <label>
              <input
                type="checkbox"
                aria-label="Use the web"
                checked={now.on}
                onChange={() => turn.mutate({ on: !now.on })}
              />
              <span>Use the web</span>
              <span className="grow faint">
                {now.on ? "You see each query or address first" : "The engineer has no web tools"}
              </span>
              {now.on ? <Status is="ok">On</Status> : <Status is="off" />}
            </label>
          </div>
          {now.on && (
            // Both start afresh from what is saved.
            <>
              <Engine key={`engine ${now.engine} ${now.url}`} now={now} />
              {!now.problem && <TestSearch key={`test ${now.sentTo}`} sentTo={now.sentTo} />}
            </>
          )}
        </>
      )}
    </Answered>
  );
}

function Engine({ now }: { now: Settings }) {
  const [engine, setEngine] = useState(now.engine);
  const [typed, setTyped] = useState<string>();
  const [key, setKey] = useState("");
  const isChosen = engine === now.engine;
  const url = typed ?? ((isChosen && now.url) || "");
  const choose = useCommand("web_engine", { says: `Searches go to ${ENGINES[engine]}`, showsFailure: true });
  const store = useCommand("web_key", {
    says: (_, args) => (args.key ? "Key saved in the keychain" : "Key forgotten"),
    showsFailure: true,
    done: () => setKey(""),
  });
  const pick = (picked: SearchEngine) => {
    setEngine(picked);
    setTyped(undefined);
    choose.reset();
    // SearXNG cannot be chosen without its address.
    if (picked !== "searxng" && picked !== now.engine) choose.mutate({ engine: picked, url: null });
  };
  const isMoved = !isChosen || url !== (now.url ?? "");
  const save = (event: FormEvent) => {
    event.preventDefault();
    if (isMoved) choose.mutate({ engine, url });
    else if (key.trim()) store.mutate({ key });
  };
  const hasAddress = engine === "searxng" || (isChosen && now.url !== null);
  return (
    <Section title="Search engine">
      <form className="card padded stack" onSubmit={save}>
        <Segments of="Search engine" choices={ENGINES} value={engine} onChange={pick} />
        <p className="soft">{ABOUT[engine]}</p>
        {hasAddress ? (
          <TextField
            label="Address"
            failure={choose.error?.message}
            placeholder={engine === "searxng" ? "http://127.0.0.1:8888" : "Its usual one"}
            value={url}
            onChange={setTyped}
          />
        ) : (
          choose.error && <Notice is="fail">{choose.error.message}</Notice>
        )}
        {engine === "brave" && !isMoved && (
          <KeyField help={keyHelp(now)} failure={store.error?.message} value={key} onChange={setKey} />
        )}
        {((hasAddress && isMoved) || (engine === "brave" && (key.trim() || now.key === "keychain"))) && (
          <div className="dialog-buttons">
            {isChosen && now.key === "keychain" && (
              <Button look="quiet" onClick={() => store.mutate({ key: null })}>
                Forget the key
              </Button>
            )}
            {(isMoved || key.trim()) && (
              <Button type="submit" look="primary" busy={choose.isPending || store.isPending}>
                Save
              </Button>
            )}
          </div>
        )}
        {isChosen && engine !== "brave" && now.problem && <Notice is="warn">{now.problem}</Notice>}
      </form>
    </Section>
  );
}

function keyHelp({ key }: Settings) {
  if (key === "keychain") return "A key is in the keychain. Paste another to replace it.";
  return (
    <>
      {key ? "The key in use is from " : "No search works without one. It goes to the keychain; or set "}
      <code>BRAVE_API_KEY</code>.
    </>
  );
}
