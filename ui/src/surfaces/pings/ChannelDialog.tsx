// Adds a phone or a chat.

import { type ComponentProps, type FormEvent, useState } from "react";
import type { PingService } from "../../api/bindings";
import { useCommand } from "../../api/hooks";
import { Dialog, DialogFoot } from "../../kit/Dialog";
import { Field } from "../../kit/fields";
import { Segments } from "../../kit/Segments";
import { Notice } from "../../kit/Status";
import { SERVICES } from "./words";

const HINTS: Record<PingService, { name: string; example: string; where: string }> = {
  ntfy: {
    name: "Phone",
    example: "https://ntfy.sh/your-topic",
    where: "Subscribe to the same topic in the ntfy app. Anyone who guesses it can read it, so make it long.",
  },
  slack: {
    name: "Slack",
    example: "https://hooks.slack.com/services/…",
    where: "In a Slack app of your own, turn on Incoming Webhooks and add one for a channel.",
  },
  teams: {
    name: "Teams",
    example: "https://…",
    where: "In the channel's Workflows, choose the template that posts webhook alerts, and copy its link.",
  },
};

export function ChannelDialog({ onClose }: { onClose: () => void }) {
  const [service, setService] = useState<PingService>("ntfy");
  const add = useCommand("ping_channel_add", {
    says: (_, { name }) => `Added ${name}. Test it to see that it works`,
    showsFailure: true,
    done: onClose,
  });
  const hint = HINTS[service];
  const submit = (event: FormEvent<HTMLFormElement>) => {
    event.preventDefault();
    const data = new FormData(event.currentTarget);
    const typed = (name: string) => String(data.get(name) ?? "").trim();
    add.mutate({ service, name: typed("name") || hint.name, address: typed("address"), token: typed("token") || null });
  };
  const choose = (chosen: PingService) => {
    setService(chosen);
    add.reset();
  };
  const input = (label: string, { help, ...input }: ComponentProps<"input"> & { help?: string }) => (
    <Field label={label} help={help} failure={add.error?.field === input.name ? add.error?.message : undefined}>
      {(control) => <input {...control} {...input} className="input" autoComplete="off" spellCheck={false} />}
    </Field>
  );
  return (
    <Dialog title="Add a channel" onClose={onClose}>
      <form className="stack" onSubmit={submit}>
        <div className="line">
          <Segments of="Service" choices={SERVICES} value={service} onChange={choose} />
        </div>
        {input("Name", { name: "name", placeholder: hint.name })}
        {input("Address", { name: "address", placeholder: hint.example, help: hint.where })}
        {service === "ntfy" &&
          input("Access token", { name: "token", type: "password", help: "Only for a protected topic." })}
        <p className="faint">The address goes to this system’s keychain, and is not shown again.</p>
        {add.error && !add.error.field && <Notice is="fail">{add.error.message}</Notice>}
        <DialogFoot onCancel={onClose} busy={add.isPending}>
          Add
        </DialogFoot>
      </form>
    </Dialog>
  );
}
