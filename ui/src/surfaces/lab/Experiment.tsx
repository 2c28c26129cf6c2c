// One experiment: its variants beside their results.

import "./lab.css";
import { FlaskConical, Play, SlidersHorizontal } from "lucide-react";
import { useEffect, useState } from "react";
import type { ExperimentDetail } from "../../api/bindings";
import { useAnswer } from "../../api/hooks";
import { Button } from "../../kit/Button";
import { Segments } from "../../kit/Segments";
import { Answered, Empty } from "../../kit/states";
import { useStore } from "../../kit/store";
import { closeTab } from "../../shell/navigation";
import { ExperimentMenu } from "./ExperimentMenu";
import { Facts } from "./Facts";
import { FirstSteps, NoChecks } from "./FirstSteps";
import { LastResults, Results } from "./grid/Results";
import { RunActions } from "./grid/RunActions";
import { Promote } from "./promote/Promote";
import { openSetUp, revise, settingUp } from "./query";
import { Problems, Source } from "./Source";
import { SetUp } from "./setup/SetUp";
import type { Caret } from "./TextPane";
import { saveTyping, saveVariants, typedIn } from "./typing";
import { Unsaved } from "./Unsaved";
import { useFreshFiles } from "./useExperiments";
import { Variants } from "./Variants";

/** A narrow screen shows one of them at a time. */
const PANES = { editor: "Variants", results: "Results" };

type Props = { experiment: number; query?: string };

export function Experiment({ experiment, query }: Props) {
  const answer = useAnswer("experiment", { experiment });
  useFreshFiles();
  useEffect(() => {
    const save = () => void saveVariants(experiment);
    // The last window may have closed on some typing.
    save();
    window.addEventListener("blur", save);
    return () => {
      window.removeEventListener("blur", save);
      settingUp.set(null);
      save();
    };
  }, [experiment]);
  if (answer.error?.code === "not_found")
    return (
      <Empty icon={FlaskConical} title="This experiment is no longer in the Lab.">
        <Button onClick={() => closeTab({ at: "experiment", experiment }, { at: "lab" })}>All experiments</Button>
      </Empty>
    );
  return (
    <div className="experiment">
      <Answered query={answer}>{(detail) => <Bench detail={detail} query={query} />}</Answered>
    </div>
  );
}

function Bench({ detail, query }: { detail: ExperimentDetail; query?: string }) {
  const { summary, setup, variants, problems } = detail;
  const experiment = summary.id;
  const part = useStore(settingUp);
  const [wantsSource, setWantsSource] = useState(() => !!typedIn({ experiment, variant: null }));
  const [caret, setCaret] = useState<(Caret & { variant?: string }) | undefined>(
    variants.length === 1 && variants[0]?.text === "" ? { variant: variants[0].name, line: 1 } : undefined,
  );
  const [pane, setPane] = useState<keyof typeof PANES>(variants[0]?.text && !wantsSource ? "results" : "editor");
  const open = variants.find(({ name }) => name === new URLSearchParams(query).get("variant")) ?? variants[0];
  const openVariant = (variant: string, at?: Caret) => {
    revise(experiment, query, { variant });
    setCaret(at && { ...at, variant });
    setPane("editor");
  };
  const openSource = (line: number) => {
    setWantsSource(true);
    setCaret({ line });
    setPane("editor");
  };
  const isWhole = !!setup && problems.length === 0;
  const lacks = setup && (setup.models.length === 0 || setup.inputs.length === 0);
  return (
    <>
      <header className="experiment-head">
        <h1 className="clip">{summary.name}</h1>
        <div className="line">
          <ExperimentMenu summary={summary} onSource={() => openSource(1)} />
          <Button icon={SlidersHorizontal} data-command="Set up" disabled={!setup} onClick={() => openSetUp()}>
            Set up
          </Button>
          {open && <Promote experiment={experiment} variant={open.name} />}
          <div className="line" onClickCapture={() => setPane("results")}>
            <RunActions experiment={experiment} canRun={isWhole && !lacks} />
            {isWhole && lacks && (
              <Button
                className="experiment-next"
                look={pane === "editor" ? "primary" : "plain"}
                icon={Play}
                onClick={() => setPane("results")}
              >
                Prepare to run
              </Button>
            )}
          </div>
        </div>
        {setup && (
          <div className="line experiment-beneath">
            <Facts summary={summary} setup={setup} />
            {isWhole && <Segments of="Pane" choices={PANES} value={pane} onChange={setPane} />}
          </div>
        )}
      </header>
      <div className="stack experiment-notices">
        <Problems detail={detail} onMend={openSource} />
        <Unsaved detail={detail} />
      </div>
      <div className="experiment-panes" data-pane={isWhole ? pane : "editor"}>
        {open && setup && !wantsSource ? (
          <Variants detail={detail} open={open} caret={caret} onOpen={openVariant} />
        ) : (
          <Source
            experiment={experiment}
            caret={caret?.variant ? undefined : caret}
            onClose={open && setup ? () => setWantsSource(false) : undefined}
          />
        )}
        <div className="stack experiment-results">
          {!isWhole ? (
            <LastResults experiment={experiment} />
          ) : lacks ? (
            <FirstSteps detail={detail} setup={setup} />
          ) : (
            <>
              <NoChecks setup={setup} />
              <Results experiment={experiment} query={query} />
            </>
          )}
        </div>
      </div>
      <button type="button" hidden data-shortcut="mod+e" onClick={() => openSetUp()} />
      <button type="button" hidden data-shortcut="mod+s" onClick={() => saveTyping(experiment)} />
      {part && setup && <SetUp detail={detail} setup={setup} part={part} />}
    </>
  );
}
