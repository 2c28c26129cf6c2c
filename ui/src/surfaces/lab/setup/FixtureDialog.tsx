// One fixture's file, to edit.

import { useQuery } from "@tanstack/react-query";
import type { FixtureText } from "../../../api/bindings";
import { catchUp } from "../../../api/changes";
import { ask, useCommand } from "../../../api/hooks";
import { Dialog } from "../../../kit/Dialog";
import { Saving } from "../../../kit/Saving";
import { Answered } from "../../../kit/states";
import { useKept } from "../../../kit/store";
import { TextPane } from "../TextPane";

const AT_END = { line: Infinity };

export function FixtureDialog({
  experiment,
  name,
  onClose,
}: {
  experiment: number;
  name: string;
  onClose: () => void;
}) {
  const query = useQuery({ ...ask("fixture", { experiment, name }), gcTime: 0 });
  // Escape loses no typing.
  const [draft, setDraft] = useKept<FixtureText | null>(`fixture ${experiment} ${name}`, null);
  const end = () => {
    setDraft(null);
    onClose();
  };
  const save = useCommand("fixture_save", { says: "Saved", showsFailure: true, done: end });
  const held = query.data;
  const isBehind = !!draft && draft.version !== held?.version && !!held && !save.isPending;
  const send = () =>
    draft && held
      ? save.mutate(
          { experiment, name, text: draft.text, version: held.version },
          { onError: () => catchUp({ kind: "experiments" }) },
        )
      : onClose();
  return (
    <Dialog title={`fixtures/${name}`} onClose={onClose}>
      <div className="stack fixture">
        <Answered query={query}>
          {(held) => (
            <div className="card">
              <TextPane
                label="Fixture"
                caret={AT_END}
                value={(draft ?? held).text}
                onChange={(text) => setDraft({ ...(draft ?? held), text })}
              />
            </div>
          )}
        </Answered>
        <Saving
          verb="Save fixture"
          isBehind={isBehind}
          failure={isBehind ? undefined : save.error?.message}
          busy={save.isPending}
          onCancel={end}
          onSave={send}
        />
      </div>
    </Dialog>
  );
}
