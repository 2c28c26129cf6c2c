// The draft itself: running on a copy of the data, or as the difference in its files.

import * as Tabs from "@radix-ui/react-tabs";
import { FlaskConical, Maximize2, Minimize2, RefreshCw } from "lucide-react";
import type { AppId, Review } from "../../api/bindings";
import { useCommand } from "../../api/hooks";
import { Button, IconButton } from "../../kit/Button";
import { moment } from "../../kit/locale";
import { Status } from "../../kit/Status";
import { Boundary, Empty } from "../../kit/states";
import { address, listedPage } from "../../shell/place";
import { AppPage } from "../apps/AppPage";
import { Diff } from "./Diff";

type Props = { app: AppId; name: string; path: string; review: Review; activating: boolean };

export function Trial({ wide, onWide, ...props }: Props & { wide: boolean; onWide: (wide: boolean) => void }) {
  const { comparison, pages } = props.review;
  return (
    <Tabs.Root
      key={`${pages.length > 0}`}
      className={wide ? "trial tabs alone" : "trial tabs"}
      defaultValue={pages.length > 0 ? "preview" : "code"}
    >
      <Tabs.List>
        <Tabs.Trigger value="preview">Preview</Tabs.Trigger>
        <Tabs.Trigger value="code">Code</Tabs.Trigger>
      </Tabs.List>
      <IconButton
        label={wide ? "Show the findings again" : "Use the whole width"}
        icon={wide ? Minimize2 : Maximize2}
        onClick={() => onWide(!wide)}
      />
      <Tabs.Content value="preview" tabIndex={-1}>
        {pages.length > 0 ? (
          <Preview {...props} />
        ) : (
          <Empty icon={FlaskConical} title="There is no preview until the draft’s problems are mended." />
        )}
      </Tabs.Content>
      <Tabs.Content value="code" className="diffs">
        <Diff files={comparison.files} />
      </Tabs.Content>
    </Tabs.Root>
  );
}

function Preview({ app, name, path, review, activating }: Props) {
  const { pages, copiedAt } = review;
  const { first } = review.comparison;
  const copy = useCommand("review", {
    says: first ? "The preview is empty again" : "The preview has a fresh copy of your data",
  });
  const open = listedPage(review, path);
  return (
    <section className="preview" aria-label="Preview">
      <header className="line">
        <FlaskConical />
        <p className="grow">
          <strong>{first ? "A trial." : "A copy of your data."}</strong> Nothing here is kept.
        </p>
        <Button
          look="quiet"
          icon={RefreshCw}
          title={`${first ? "Started" : "Copied"} ${moment(copiedAt)}`}
          data-command={first ? "Empty the preview" : "Copy the data afresh"}
          busy={copy.isPending}
          onClick={() => copy.mutate({ app, fresh: true })}
        >
          {first ? "Start afresh" : "Copy afresh"}
        </Button>
      </header>
      {pages.length > 1 && (
        <nav className="line wrap" aria-label="Pages of the preview">
          {pages.map((page) => (
            <a
              key={page.path}
              className="button quiet"
              href={address({ at: "review", app, path: page.path })}
              aria-current={page === open ? "page" : undefined}
            >
              {page.title}
            </a>
          ))}
        </nav>
      )}
      <div key={path.split("?")[0]} className="previewed">
        {/* The copy is closed as the draft goes live. */}
        {activating ? (
          <div className="review-stand-in">
            <Status is="running">Activating</Status>
          </div>
        ) : (
          <Boundary>
            <div className="screen wide">
              <AppPage target={{ app, stage: "preview" }} path={path} about={{ name, pages }} />
            </div>
          </Boundary>
        )}
      </div>
    </section>
  );
}
