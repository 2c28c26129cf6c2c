// Feeds, what they brought, and what waits for review.

import "./research.css";
import { Plus, Rss } from "lucide-react";
import { useState } from "react";
import { useAnswer } from "../../api/hooks";
import { Button } from "../../kit/Button";
import { Heading } from "../../kit/layout";
import { Answered, Empty } from "../../kit/states";
import { FeedDialog } from "./FeedDialog";
import { Feeds } from "./Feeds";
import { Latest } from "./Latest";
import { ImportFeeds, RefreshFeeds } from "./refreshing";
import { Staged } from "./Staged";

export function Research() {
  const feeds = useAnswer("feeds", {});
  const [adding, setAdding] = useState(false);
  const actions = (
    <>
      {!!feeds.data?.length && <RefreshFeeds />}
      <Button look="primary" icon={Plus} shortcut="n" onClick={() => setAdding(true)}>
        Add a feed
      </Button>
    </>
  );
  return (
    <div className="screen">
      <Heading title="Research" about="Feeds fill your library. Anything doubtful waits for you." actions={actions} />
      <Staged />
      <Answered query={feeds}>
        {(all) => (
          <>
            <Latest feeds={all} />
            {all.length > 0 ? <Feeds feeds={all} /> : <NoFeeds />}
          </>
        )}
      </Answered>
      {adding && <FeedDialog onClose={() => setAdding(false)} />}
    </div>
  );
}

function NoFeeds() {
  return (
    <div className="card">
      <Empty icon={Rss} title="No feeds yet.">
        <p className="faint">
          Follow a blog, a journal or a project's releases. You and Ask can then search its entries.
        </p>
        <ImportFeeds>Import from another reader…</ImportFeeds>
      </Empty>
    </div>
  );
}
