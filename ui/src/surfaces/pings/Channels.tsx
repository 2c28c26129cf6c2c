// The phones and chats that pings also go to.

import { MessagesSquare, Plus, Smartphone, Trash2 } from "lucide-react";
import { useState } from "react";
import type { PingChannel } from "../../api/bindings";
import { useCommand } from "../../api/hooks";
import { Button, IconButton } from "../../kit/Button";
import { Confirm } from "../../kit/Dialog";
import { Section } from "../../kit/layout";
import { Status } from "../../kit/Status";
import { Empty } from "../../kit/states";
import { toast } from "../../kit/toast";
import { ChannelDialog } from "./ChannelDialog";
import { Outcome, SERVICES } from "./words";

export function Channels({ channels }: { channels: PingChannel[] }) {
  const [adding, setAdding] = useState(false);
  return (
    <Section
      title="Phones and chats"
      about="They get each item's title and its bot's name. Of private items they get only a count."
      actions={
        <Button icon={Plus} onClick={() => setAdding(true)}>
          Add a channel
        </Button>
      }
    >
      <div className={channels.length > 0 ? "card rows" : "card"}>
        {channels.map((channel) => (
          <Row key={channel.name} {...channel} />
        ))}
        {channels.length === 0 && (
          <Empty icon={Smartphone} title="No phone or chat yet.">
            <p className="faint">Add ntfy, Slack or Teams to hear from Whittle while you are away from it.</p>
          </Empty>
        )}
      </div>
      {adding && <ChannelDialog onClose={() => setAdding(false)} />}
    </Section>
  );
}

function Row({ name, service, site, last }: PingChannel) {
  const [removing, setRemoving] = useState(false);
  const remove = useCommand("ping_channel_remove", { says: `Removed ${name}` });
  const test = useCommand("ping_channel_test", {
    done: ({ outcome, note }) => (outcome === "sent" ? toast("ok", `Sent a test to ${name}`) : toast("fail", note)),
  });
  return (
    <div>
      <span className="tile">{service === "ntfy" ? <Smartphone /> : <MessagesSquare />}</span>
      <div className="grow">
        <div className="clip">{name}</div>
        <p className="faint clip">
          {SERVICES[service]} at {site}
        </p>
        {last && last.outcome !== "sent" && <p className="soft">{last.note}</p>}
      </div>
      {last ? <Outcome is={last.outcome} /> : <Status is="not_run">Not tried</Status>}
      <Button aria-label={`Test ${name}`} busy={test.isPending} onClick={() => test.mutate({ channel: name })}>
        Test
      </Button>
      <IconButton label={`Remove ${name}`} icon={Trash2} onClick={() => setRemoving(true)} />
      {removing && (
        <Confirm
          title={`Remove ${name}?`}
          verb="Remove"
          danger
          onConfirm={() => remove.mutate({ channel: name })}
          onClose={() => setRemoving(false)}
        >
          Whittle stops sending there, and erases the address from the keychain.
        </Confirm>
      )}
    </div>
  );
}
