// Following a feed, or changing one.

import { type FormEvent, useState } from "react";
import type { Feed } from "../../api/bindings";
import { useCommand } from "../../api/hooks";
import { Dialog, DialogFoot } from "../../kit/Dialog";
import { ClassificationField, Field } from "../../kit/fields";
import { Notice } from "../../kit/Status";
import { brought } from "./refreshing";

export function FeedDialog({ feed, onClose }: { feed?: Feed; onClose: () => void }) {
  const [text, setText] = useState(feed?.name ?? "");
  const [classification, setClassification] = useState(feed?.classification ?? "internal");
  const add = useCommand("feed_add", {
    says: ({ name, filed, held }) => `Following ${name}. ${brought(filed, held)}`,
    done: onClose,
    showsFailure: true,
  });
  const edit = useCommand("feed_edit", { says: "Saved", done: onClose, showsFailure: true });
  const stop = useCommand("feeds_stop");
  const { error, isPending } = feed ? edit : add;
  const asks = error?.code === "unconfirmed";
  const lowers = asks && edit.variables?.changes.classification === classification;
  const save = (event: FormEvent) => {
    event.preventDefault();
    if (feed) edit.mutate({ feed: feed.id, changes: { name: text, classification }, confirmed: lowers });
    else add.mutate({ address: text, classification });
  };
  const cancel = () => {
    if (add.isPending) stop.mutate({ work: "adding" });
    onClose();
  };
  return (
    <Dialog title={feed ? "Edit the feed" : "Add a feed"} onClose={cancel}>
      <form className="stack" onSubmit={save}>
        <Field
          label={feed ? "Name" : "Address"}
          help={
            feed ? <span className="research-text">{feed.address}</span> : "Of an RSS or Atom feed, or of its site."
          }
          failure={asks ? undefined : error?.message}
        >
          {(control) => (
            <input
              {...control}
              className="input"
              spellCheck={false}
              placeholder={feed ? undefined : "example.com/feed.xml"}
              value={text}
              onChange={({ target }) => setText(target.value)}
            />
          )}
        </Field>
        <ClassificationField
          label="Classification of its entries"
          value={classification}
          onChange={setClassification}
        />
        {lowers && <Notice is="warn">{error.message}</Notice>}
        <DialogFoot onCancel={cancel} disabled={!text.trim()} busy={isPending}>
          {lowers ? "Lower and save" : feed ? "Save" : "Follow"}
        </DialogFoot>
      </form>
    </Dialog>
  );
}
