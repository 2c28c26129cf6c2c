// The experiment's own file as text, and what is wrong with its files.

import { FileCog } from "lucide-react";
import type { ExperimentDetail, Problem } from "../../api/bindings";
import { Button } from "../../kit/Button";
import { Notice } from "../../kit/Status";
import { toast } from "../../kit/toast";
import { counted } from "../../kit/words";
import { type Caret, TextPane } from "./TextPane";
import { forget, saveTyping, useTyping } from "./typing";
import { SOURCE } from "./words";

const MOST_LISTED = 3;

type Props = { experiment: number; caret?: Caret; onClose?: () => void };

export function Source({ experiment, caret, onClose }: Props) {
  const file = { experiment, variant: null };
  const { text, onChange, isSaved } = useTyping(file);
  const save = async () => (await saveTyping(experiment)) && toast("ok", `Saved ${SOURCE}`);
  return (
    <section className="lab-editor" aria-label={SOURCE}>
      <header className="line lab-source-head">
        <FileCog />
        <span className="grow clip mono">{SOURCE}</span>
        {!isSaved && (
          <Button look="quiet" onClick={() => forget(file)}>
            Revert
          </Button>
        )}
        {isSaved && onClose && (
          <Button look="quiet" onClick={onClose}>
            Back to the variants
          </Button>
        )}
        <Button shortcut="mod+s" disabled={isSaved} onClick={save}>
          Save
        </Button>
      </header>
      <div>
        <TextPane label={SOURCE} caret={caret} value={text} onChange={onChange} />
      </div>
    </section>
  );
}

const placeOf = ({ file, line }: Problem) => (line ? `${file}, line ${line}` : file);

export function Problems({ detail, onMend }: { detail: ExperimentDetail; onMend: (line: number) => void }) {
  const { problems } = detail;
  if (problems.length === 0) return null;
  return (
    <Notice is="fail" word="Cannot run">
      <ul className="lab-problems">
        {problems.slice(0, MOST_LISTED).map((problem, index) => (
          <li key={index}>
            {problem.file === SOURCE ? (
              <button type="button" className="link" onClick={() => onMend(problem.line ?? 1)}>
                {placeOf(problem)}
              </button>
            ) : (
              <strong>{placeOf(problem)}</strong>
            )}
            : {problem.message} {problem.fix && <span className="soft">{problem.fix}</span>}
          </li>
        ))}
        {problems.length > MOST_LISTED && (
          <li className="soft">And {counted(problems.length - MOST_LISTED, "more problem")}.</li>
        )}
      </ul>
    </Notice>
  );
}
