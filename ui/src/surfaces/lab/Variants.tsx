// The editor: a tab for each variant, and how it differs from the baseline.

import * as Tabs from "@radix-ui/react-tabs";
import { Equal, Plus } from "lucide-react";
import { useEffect, useRef, useState } from "react";
import type { ExperimentDetail, VariantText } from "../../api/bindings";
import { catchUp } from "../../api/changes";
import { useAnswer, useCommand } from "../../api/hooks";
import { Button, IconButton } from "../../kit/Button";
import { Segments } from "../../kit/Segments";
import { Answered, Empty } from "../../kit/states";
import { counted } from "../../kit/words";
import { Hunks } from "../review/Diff";
import { type Caret, TextPane } from "./TextPane";
import { saveTyping, saveVariants, useTyping } from "./typing";
import { VariantMenu } from "./VariantMenu";
import { ARTIFACTS, SOURCE } from "./words";

const VIEWS = { edit: "Edit", diff: "Diff" };

type Props = {
  detail: ExperimentDetail;
  open: VariantText;
  caret?: Caret & { variant?: string };
  onOpen: (variant: string, caret?: Caret) => void;
};

export function Variants({ detail, open, caret, onOpen }: Props) {
  const { variants, summary } = detail;
  const experiment = summary.id;
  const [wanted, setView] = useState<keyof typeof VIEWS>("edit");
  const isBaseline = open === variants[0];
  const view = isBaseline ? "edit" : wanted;
  const add = useCommand("variant_add", {
    says: ({ name }) => `Added ${name}, a copy of ${open.name}`,
    done: async ({ name }) => {
      await catchUp({ kind: "experiments" });
      setView("edit");
      onOpen(name, { line: Infinity });
    },
  });
  const addCopy = async () =>
    (await saveTyping(experiment)) && add.mutate({ experiment, name: null, from: open.name, text: null });
  const adding = { icon: Plus, "data-command": "Add variant", busy: add.isPending, onClick: addCopy };
  const list = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const tab = list.current?.querySelector<HTMLElement>("[aria-selected=true]");
    // Not scrollIntoView, which would take the page away from the cell that was picked.
    if (tab) list.current?.scrollTo({ left: tab.offsetLeft + tab.offsetWidth / 2 - list.current.clientWidth / 2 });
  }, [open.name]);
  return (
    <Tabs.Root className="lab-editor" value={open.name} onValueChange={onOpen}>
      <header className="line">
        <Tabs.List ref={list} aria-label="Variants">
          {variants.map(({ name }, index) => (
            <Tabs.Trigger key={name} value={name} title={name}>
              <span className="clip">{name}</span>
              {index === 0 && name !== "baseline" && <span className="faint"> baseline</span>}
            </Tabs.Trigger>
          ))}
        </Tabs.List>
        {variants.length > 1 ? (
          <IconButton label="Add variant" {...adding} />
        ) : (
          <Button look="quiet" {...adding}>
            Add variant
          </Button>
        )}
        <span className="grow" />
        {!isBaseline && <Segments of="View" choices={VIEWS} value={view} onChange={setView} />}
        <VariantMenu detail={detail} variant={open.name} onOpen={onOpen} />
      </header>
      {/* All stay, so that each keeps its own undo and its place. */}
      {variants.map(({ name }) => (
        <Tabs.Content key={name} value={name} forceMount hidden={name !== open.name} tabIndex={-1}>
          <div hidden={view === "diff"}>
            <Text detail={detail} variant={name} caret={name === caret?.variant ? caret : undefined} />
          </div>
          {view === "diff" && name === open.name && <Difference experiment={experiment} variant={name} />}
        </Tabs.Content>
      ))}
      <footer className="line">
        <span className="grow clip faint" title={[open.file, ...open.files].join("\n")}>
          <span className="mono">{open.file ?? SOURCE}</span>
          {open.files.length > 0 && ` and ${counted(open.files.length, "more file")}`}
        </span>
        <SaveState experiment={experiment} variant={open.name} />
      </footer>
    </Tabs.Root>
  );
}

function Text({ detail: { summary }, variant, caret }: { detail: ExperimentDetail; variant: string; caret?: Caret }) {
  const { text, onChange } = useTyping({ experiment: summary.id, variant });
  const { hint } = ARTIFACTS[summary.artifact];
  return (
    <TextPane label={`Text of ${variant}`} isMarkdown hint={hint} caret={caret} value={text} onChange={onChange} />
  );
}

type Named = { experiment: number; variant: string };

function SaveState(file: Named) {
  return <span className="faint">{useTyping(file).isSaved ? "Saved" : "Edited"}</span>;
}

function Difference({ experiment, variant }: Named) {
  useEffect(() => void saveVariants(experiment), [experiment]);
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keys must reach it
    <section className="lab-diff" aria-label="Difference from the baseline" tabIndex={0}>
      <Answered query={useAnswer("variant_diff", { experiment, variant })}>
        {(hunks) =>
          hunks.length > 0 ? <Hunks hunks={hunks} /> : <Empty icon={Equal} title="It is the same as the baseline." />
        }
      </Answered>
    </section>
  );
}
