// The skills of the person and of their projects.

import { useQuery } from "@tanstack/react-query";
import { Plus, ScrollText } from "lucide-react";
import { useEffect, useState } from "react";
import type { Skill, SkillId } from "../../api/bindings";
import { catchUp } from "../../api/changes";
import { ask } from "../../api/hooks";
import { Button } from "../../kit/Button";
import { Section } from "../../kit/layout";
import { Status } from "../../kit/Status";
import { hasWords } from "../../kit/search";
import { Answered, Empty } from "../../kit/states";
import { useScope } from "../../shell/scope";
import { NameDialog } from "./NameDialog";
import { SkillDialog } from "./SkillDialog";

/** So that the sections beneath stay within reach. */
const FIRST = 8;

type Open = { skill: SkillId; editing?: boolean } | { original: Skill | null };

export function Skills() {
  const project = useScope() ?? null;
  const query = useQuery({ ...ask("skills", { project }), staleTime: 0 });
  // They are files, which an editor may have changed meanwhile.
  useEffect(() => {
    const again = () => catchUp({ kind: "skills" });
    window.addEventListener("focus", again);
    return () => window.removeEventListener("focus", again);
  }, []);
  const [search, setSearch] = useState("");
  const [showsAll, setShowsAll] = useState(false);
  const [open, setOpen] = useState<Open | null>(null);
  const close = () => setOpen(null);
  const actions = (
    <>
      {(search || (query.data?.length ?? 0) > FIRST) && (
        <input
          className="input skill-filter"
          aria-label="Filter skills"
          placeholder="Filter"
          data-shortcut="/"
          value={search}
          onChange={(event) => setSearch(event.target.value)}
        />
      )}
      <Button icon={Plus} data-command="New skill" onClick={() => setOpen({ original: null })}>
        New skill
      </Button>
    </>
  );
  return (
    <Section title="Skills" about="Instructions that coding agents load when a task calls for them." actions={actions}>
      <Answered query={query}>
        {(all) => {
          const found = all.filter(({ name, description, scope }) =>
            hasWords(`${name} ${description} ${scope}`, search),
          );
          const shown = showsAll || project ? found : found.slice(0, FIRST);
          return found.length === 0 ? (
            <div className="card">
              <Empty icon={ScrollText} title={search ? "No skill matches." : "No skills yet."}>
                <p className="faint">
                  A skill is a folder with a SKILL.md, under .claude/skills or .agents/skills in your home or a project.
                </p>
              </Empty>
            </div>
          ) : (
            <div className="card rows skills">
              {shown.map((skill) => (
                <Row key={skill.id} skill={skill} onOpen={() => setOpen({ skill: skill.id })} />
              ))}
              {shown.length < found.length && (
                <button type="button" className="soft" onClick={() => setShowsAll(true)}>
                  Show all {found.length} skills
                </button>
              )}
            </div>
          );
        }}
      </Answered>
      {open && "skill" in open && (
        <SkillDialog key={open.skill} {...open} onDuplicate={(original) => setOpen({ original })} onClose={close} />
      )}
      {open && "original" in open && (
        <NameDialog {...open} onMade={({ id }) => setOpen({ skill: id, editing: !open.original })} onClose={close} />
      )}
    </Section>
  );
}

function Row({ skill: { name, description, scope, problems }, onOpen }: { skill: Skill; onOpen: () => void }) {
  return (
    <button type="button" onClick={onOpen}>
      <span className="tile">
        <ScrollText />
      </span>
      <span className="grow">
        <strong className="clip">{name}</strong>
        <span className="clip faint">{description || problems[0]}</span>
      </span>
      {problems.length > 0 && <Status is="warn" />}
      <span className="badge">{scope}</span>
    </button>
  );
}
