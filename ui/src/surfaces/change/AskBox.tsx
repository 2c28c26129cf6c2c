// The next message to the engineer. All that would be sent shows here first, and where it would go.

import { useMutation } from "@tanstack/react-query";
import { EyeOff, MousePointerClick, Square, X } from "lucide-react";
import { useEffect, useState } from "react";
import type { AppChange, AppId, Pointed } from "../../api/bindings";
import { catchUp } from "../../api/changes";
import { command } from "../../api/command";
import { useCommand } from "../../api/hooks";
import { Button, IconButton } from "../../kit/Button";
import { Composer } from "../../kit/Composer";
import { useFocusOn } from "../../kit/focusing";
import { Notice } from "../../kit/Status";
import { spell } from "../../kit/shortcuts";
import { CloudConfirm } from "../build/CloudConfirm";
import { isRefused, Refusal, RouteChoice, useRouting } from "../build/RouteChoice";
import { ApproachChoice } from "../plans/ApproachChoice";
import { type Asking, forgetSent, revise, useAsking, wantsFocus } from "./asking";
import { Chip } from "./Message";
import { nameOf, point } from "./pointing";

const POINT = "mod+shift+j";

/** `path` is the open page, if one is. */
export function AskBox({ app, path, change }: { app: AppId; path: string | undefined; change: AppChange | null }) {
  const asking = useAsking(app);
  const { request, pointed, outline, approach } = asking;
  const { model, classification } = change ?? asking;
  const routing = useRouting(model, classification);
  const stop = useCommand("change_stop");
  const send = useMutation({
    mutationFn: async (confirmed: boolean) => {
      const message = { request, pointed, outline };
      // The model that is shown is the one that is sent, even if the default has just changed.
      const route = { model: routing?.model ?? model, classification, confirmed };
      if (change) await command("change_send", { app, message });
      else await command("change_start", { app, change: { ...message, ...route, approach, yes: false } });
      forgetSent(app, request);
      await catchUp({ kind: "draft", app });
    },
  });
  const edit = (part: Partial<Asking>) => {
    if (send.isError) send.reset();
    revise(app, part);
  };
  const ready = !!(request.trim() || outline);
  const onSend = () => ready && !send.isPending && send.mutate(false);

  const box = useFocusOn(wantsFocus);
  const { over, toggle } = usePointing(app, path);

  return (
    <div className="ask-box stack">
      {routing && isRefused(routing) ? (
        <Refusal routing={routing} />
      ) : send.error?.code === "unconfirmed" && !change && routing?.model ? (
        <CloudConfirm model={routing.model} of="change" onConfirm={() => send.mutate(true)} onClose={send.reset} />
      ) : (
        send.error && <Notice is="fail">{send.error.message}</Notice>
      )}
      {over && (
        <div className="attached" role="status">
          <h3>{nameOf(over)}</h3>
          <p className="faint">Click a part of the page, or use the arrow keys and Enter. Esc cancels.</p>
        </div>
      )}
      {outline && (
        <div className="attached">
          <div className="line">
            <h3 className="grow">All that is sent of the error</h3>
            <IconButton label="Remove the error" icon={X} onClick={() => edit({ outline: null })} />
          </div>
          <p className="mono">{outline}</p>
        </div>
      )}
      {pointed && (
        <Chip
          pointed={pointed}
          onRemove={() => {
            edit({ pointed: null });
            wantsFocus.set(true);
          }}
        />
      )}
      <Composer
        id={box}
        label="Describe the change"
        placeholder={
          outline
            ? "Add anything that helps, or just send…"
            : change?.working
              ? change.build
                ? "Send more once this is done…"
                : "Steer the next step…"
              : change?.status === "planned"
                ? change.questions.length > 0
                  ? "Or answer in your own words…"
                  : "Say what should be different in the plan…"
                : change
                  ? "What else should change?"
                  : "Add a field, a page, a chart…"
        }
        rows={2}
        value={request}
        sendsBlank={!!outline}
        onChange={(request) => edit({ request })}
        onSend={onSend}
      >
        {path !== undefined && (
          <Button
            look="quiet"
            icon={MousePointerClick}
            aria-label="Point at a component"
            title={`Point at a component (${spell(POINT)})`}
            data-shortcut={POINT}
            data-command="Point at a component"
            aria-pressed={!!over}
            onClick={toggle}
          >
            Point
          </Button>
        )}
        <span className="grow" />
        {change?.working && (
          <Button
            icon={Square}
            data-shortcut="mod+."
            data-command="Stop"
            busy={stop.isPending}
            onClick={() => stop.mutate({ app })}
          >
            Stop
          </Button>
        )}
        <Button look="primary" disabled={!ready} busy={send.isPending} onClick={onSend}>
          Send
        </Button>
      </Composer>
      <div className="line wrap route">
        <RouteChoice routing={routing} classification={classification} fixed={!!change} onChange={edit} />
        {!change && <ApproachChoice value={approach} onChange={(approach) => edit({ approach })} />}
      </div>
      <p className="line faint sees">
        <EyeOff />
        It sees the source, and never your rows.
      </p>
    </div>
  );
}

/** `over` is what would be picked, for as long as the person is pointing. */
function usePointing(app: AppId, page: string | undefined) {
  const [over, setOver] = useState<Pointed | null>(null);
  const pointing = over !== null && over.page === page;
  useEffect(() => {
    if (!pointing) return setOver(null);
    return point(page, setOver, (pointed) => {
      if (pointed) revise(app, { pointed });
      setOver(null);
      wantsFocus.set(true);
    });
  }, [pointing, app, page]);
  return { over: pointing ? over : null, toggle: () => setOver(pointing || !page ? null : { page }) };
}
