// The person's standing words to the engineer.

import type { FormEvent } from "react";
import type { ExtraInstructions } from "../../api/bindings";
import { catchUp } from "../../api/changes";
import { useAnswer, useCommand } from "../../api/hooks";
import { Button } from "../../kit/Button";
import { Field } from "../../kit/fields";
import { figure } from "../../kit/locale";
import { Answered } from "../../kit/states";
import { useKept } from "../../kit/store";
import { OpenInLab } from "../lab/promote/opening";

export function Instructions() {
  return <Answered query={useAnswer("instructions", {})}>{(saved) => <Editor {...saved} />}</Answered>;
}

function Editor({ text: saved, longest }: ExtraInstructions) {
  // Leaving the page loses no typing.
  const [typed, setTyped] = useKept<string | null>("extra instructions", null);
  const text = typed ?? saved;
  const isEdited = text !== saved;
  const save = useCommand("instructions_set", {
    says: ({ text }) => (text ? "Saved. They hold from the next build or change" : "Removed the extra instructions"),
    showsFailure: true,
    done: () => catchUp({ kind: "config" }).then(() => setTyped(null)),
  });
  const edit = (to: string | null) => {
    save.reset();
    setTyped(to);
  };
  const submit = (event: FormEvent) => {
    event.preventDefault();
    save.mutate({ text });
  };
  const length = [...text.trim()].length;
  return (
    <form className="stack" onSubmit={submit}>
      <Field
        label="Extra instructions"
        help="They go to the model of every build and change, local or cloud, so keep private things out of them."
        failure={save.error?.message}
      >
        {(control) => (
          <textarea
            {...control}
            className="input"
            rows={10}
            dir="auto"
            placeholder="Always use metric units, and start the week on Monday."
            value={text}
            onChange={(event) => edit(event.target.value)}
          />
        )}
      </Field>
      <div className="line wrap">
        <Button type="submit" look="primary" shortcut="mod+enter" busy={save.isPending} disabled={!isEdited}>
          Save
        </Button>
        {isEdited && <Button onClick={() => edit(null)}>Discard edits</Button>}
        <span className={length > longest ? "grow digits field-failure" : "grow digits faint"}>
          {figure(length)} of {figure(longest)} characters
        </span>
        <OpenInLab
          source={{ kind: "engineer" }}
          disabled={isEdited}
          title={isEdited ? "Save them first" : "Try other wordings side by side"}
        />
      </div>
    </form>
  );
}
