// One skill: rendered, or as its file's text to edit.

import { useQuery } from "@tanstack/react-query";
import { Copy, CopyPlus, Pencil } from "lucide-react";
import { Fragment, useState } from "react";
import type { Skill, SkillId, SkillText } from "../../api/bindings";
import { catchUp } from "../../api/changes";
import { ask, useCommand } from "../../api/hooks";
import { Button, IconButton } from "../../kit/Button";
import { copy } from "../../kit/copy";
import { Dialog } from "../../kit/Dialog";
import { SCROLLS } from "../../kit/focusing";
import { Saving } from "../../kit/Saving";
import { Notice } from "../../kit/Status";
import { Answered } from "../../kit/states";
import { useKept } from "../../kit/store";
import { Answer } from "../ask/Answer";
import { OpenInLab } from "../lab/promote/opening";

type Draft = Pick<SkillText, "source" | "version">;
type Props = { skill: SkillId; editing?: boolean; onDuplicate: (skill: Skill) => void; onClose: () => void };

export function SkillDialog({ skill, editing: begins, onDuplicate, onClose }: Props) {
  const query = useQuery({ ...ask("skill", { skill }), staleTime: 0, gcTime: 0 });
  // Closing the dialog loses no typing.
  const [draft, setDraft] = useKept<Draft | null>(`skill ${skill}`, null);
  const [editing, setEditing] = useState(!!begins || !!draft);
  const end = () => {
    setDraft(null);
    setEditing(false);
  };
  return (
    <Dialog title={query.data?.skill.name ?? "Skill"} onClose={onClose}>
      <div className="stack skill">
        <Answered query={query}>
          {(text) => (
            <>
              <div className="line">
                <span className="badge">{text.skill.scope}</span>
                <span className="clip mono faint" title={text.skill.path}>
                  {text.skill.path}
                </span>
                <IconButton label="Copy the path" icon={Copy} onClick={() => copy(text.skill.path)} />
              </div>
              {editing ? (
                <Editor text={text} draft={draft ?? text} onDraft={setDraft} onEnd={end} />
              ) : (
                <Shown {...text} />
              )}
            </>
          )}
        </Answered>
        {!(editing && query.data) && (
          <div className="dialog-buttons">
            <Button onClick={onClose}>Close</Button>
            <OpenInLab source={{ kind: "skill", skill }} shortcut="l" disabled={!query.data} />
            <Button
              icon={CopyPlus}
              shortcut="d"
              disabled={!query.data}
              onClick={() => query.data && onDuplicate(query.data.skill)}
            >
              Duplicate
            </Button>
            <Button look="primary" icon={Pencil} shortcut="e" disabled={!query.data} onClick={() => setEditing(true)}>
              Edit
            </Button>
          </div>
        )}
      </div>
    </Dialog>
  );
}

function Shown({ skill: { description, problems }, facts, files, body }: SkillText) {
  const rows = [["description", description], ...facts, ["files", files.join(", ")]].filter(([, value]) => value);
  return (
    <section className="stack dialog-scroll skill-text" aria-label="Instructions" {...SCROLLS}>
      {problems.map((problem) => (
        <Notice key={problem} is="warn">
          {problem}
        </Notice>
      ))}
      {rows.length > 0 && (
        <dl className="card padded">
          {rows.map(([key, value], index) => (
            <Fragment key={index}>
              <dt className="mono faint">{key}</dt>
              <dd className="prose">{value}</dd>
            </Fragment>
          ))}
        </dl>
      )}
      <Answer text={body} />
    </section>
  );
}

/** A short text, such as a new skill's, is added to. A long one is read from its start. */
function focusInView(box: HTMLTextAreaElement | null) {
  if (!box) return;
  const at = box.scrollHeight > box.clientHeight ? 0 : box.value.length;
  box.setSelectionRange(at, at);
  box.focus();
}

type EditorProps = { text: SkillText; draft: Draft; onDraft: (draft: Draft) => void; onEnd: () => void };

function Editor({ text, draft: { source, version }, onDraft, onEnd }: EditorProps) {
  const save = useCommand("skill_save", {
    says: "Saved",
    showsFailure: true,
    done: () => catchUp({ kind: "skills" }).then(onEnd),
  });
  const isBehind = version !== text.version && !save.isPending;
  const onError = () => catchUp({ kind: "skills" });
  const send = () =>
    save.mutate({ skill: text.skill.id, source, version: isBehind ? text.version : version }, { onError });
  return (
    <>
      <textarea
        className="input mono"
        aria-label="SKILL.md"
        ref={focusInView}
        spellCheck={false}
        value={source}
        onChange={(event) => onDraft({ source: event.target.value, version })}
      />
      <Saving
        isBehind={isBehind}
        failure={isBehind ? undefined : save.error?.message}
        busy={save.isPending}
        onCancel={onEnd}
        onSave={send}
      />
    </>
  );
}
