// The repository that Promote commits to.

import "../../data/data.css";
import { FolderGit2, FolderOpen } from "lucide-react";
import { useAnswer, useCommand } from "../../../api/hooks";
import { Button } from "../../../kit/Button";
import { Section } from "../../../kit/layout";
import { Notice, Status } from "../../../kit/Status";
import { Answered } from "../../../kit/states";
import { toast } from "../../../kit/toast";

export function LabSettings() {
  const forget = useCommand("skills_repository_forget", { says: "Forgot the repository. Nothing in it was touched" });
  return (
    <Section
      title="Skills repository"
      about="Promote commits a variant there, on a new branch. It checks nothing out and pushes nothing."
    >
      <Answered query={useAnswer("skills_repository", {})}>
        {(chosen) => (
          <ul className="card rows entries">
            <li>
              <span className="tile">
                <FolderGit2 />
              </span>
              <div className="grow">
                <p className={chosen ? "mono prose" : undefined}>{chosen?.folder ?? "Choose a git repository."}</p>
                {chosen?.base && (
                  <Status is="ok">
                    A new branch starts from {chosen.base}
                    {chosen.remote && ` · ${chosen.remote}`}
                  </Status>
                )}
                {!chosen && <Status is="off">Nothing can be committed yet</Status>}
              </div>
              <div className="line">
                {chosen && (
                  <Button look="quiet" onClick={() => forget.mutate({})}>
                    Forget
                  </Button>
                )}
                <ChooseRepository look={chosen ? "plain" : "primary"} label={chosen ? "Change…" : undefined} />
              </div>
              {chosen?.problem && <Notice is="fail">{chosen.problem}</Notice>}
            </li>
          </ul>
        )}
      </Answered>
    </Section>
  );
}

type ChooseProps = { look: "plain" | "primary"; label?: string };

export function ChooseRepository({ look, label = "Choose a repository…" }: ChooseProps) {
  const choose = useCommand("skills_repository_choose", {
    done: (chosen) => chosen && toast("ok", `Promote commits to ${chosen.folder}`),
  });
  return (
    <Button
      look={look}
      icon={FolderOpen}
      data-command="Choose the skills repository"
      busy={choose.isPending}
      onClick={() => choose.mutate({})}
    >
      {label}
    </Button>
  );
}
