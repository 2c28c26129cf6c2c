// Settings → Notifications: which kinds go where, quiet hours, channels and the delivery log.

import "./pings.css";
import type { NoticeKind, PingSettings as Settings } from "../../api/bindings";
import { useAnswer, useCommand } from "../../api/hooks";
import { Section } from "../../kit/layout";
import { Notice } from "../../kit/Status";
import { Answered } from "../../kit/states";
import { Channels } from "./Channels";
import { DeliveryLog } from "./DeliveryLog";
import { QuietHours } from "./QuietHours";
import { KINDS } from "./words";

export function PingSettings() {
  return (
    <Answered query={useAnswer("ping_settings", {})}>
      {(settings) => (
        <>
          <Kinds {...settings} />
          <QuietHours hours={settings.quiet} />
          <Channels channels={settings.channels} />
          <DeliveryLog />
        </>
      )}
    </Answered>
  );
}

function Kinds({ desktop, channels }: Settings) {
  const cannotShow = useAnswer("desktop", {}).data?.hasNotifications === false;
  const set = useCommand("ping_kind_set", {
    says: (_, { channel, kind, on }) => `${KINDS[kind].name} will ${on ? "" : "not "}go to ${channel ?? "the desktop"}`,
  });
  const places = [
    { channel: null, name: "Desktop", kinds: desktop },
    ...channels.map(({ name, kinds }) => ({ channel: name, name, kinds })),
  ];
  return (
    <Section title="What goes where" about="To silence one bot, mute it on its page.">
      {cannotShow && <Notice is="warn">This desktop has nothing that shows notifications.</Notice>}
      <div className="card ping-kinds">
        <table>
          <thead>
            <tr>
              <th scope="col">Kind</th>
              {places.map(({ name }) => (
                <th key={name} scope="col" className="clip" title={name}>
                  {name}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {(Object.keys(KINDS) as NoticeKind[]).map((kind) => (
              <tr key={kind}>
                <th scope="row">
                  {KINDS[kind].name}
                  <p className="faint">{KINDS[kind].about}</p>
                </th>
                {places.map(({ channel, name, kinds }) => (
                  <td key={name}>
                    <input
                      type="checkbox"
                      aria-label={`${KINDS[kind].name} to ${name}`}
                      checked={kinds.includes(kind)}
                      onChange={(event) => set.mutate({ channel, kind, on: event.target.checked })}
                    />
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </Section>
  );
}
