// Starting at login, the shortcut for quick entry, and what this desktop can show.

import { type KeyboardEvent, useState } from "react";
import type { DesktopSettings } from "../../api/bindings";
import { useAnswer, useCommand } from "../../api/hooks";
import { Button } from "../../kit/Button";
import { Field } from "../../kit/fields";
import { Section } from "../../kit/layout";
import { Status } from "../../kit/Status";
import { Answered } from "../../kit/states";

export function Desktop() {
  const login = useCommand("login_set", {
    says: (_, { on }) => (on ? "Whittle will start at login" : "Whittle will not start at login"),
  });
  return (
    <Answered query={useAnswer("desktop", {})}>
      {(settings) => (
        <>
          <Section title="Starting" about="Schedules run only while Whittle does. Closing the window does not end it.">
            <div className="card rows">
              <label>
                <input
                  type="checkbox"
                  aria-label="Start at login"
                  checked={settings.startsAtLogin}
                  onChange={(event) => login.mutate({ on: event.target.checked })}
                />
                <span>Start at login</span>
                <span className="grow faint">In the tray, with the window closed</span>
                {settings.startsAtLogin ? <Status is="ok">On</Status> : <Status is="off" />}
              </label>
            </div>
          </Section>
          <Shortcut {...settings} />
          <Section title="This desktop">
            <div className="card rows">
              <Service name="Tray" found={settings.hasTray}>
                {settings.hasTray
                  ? "Shows what needs you, recent apps and Quit."
                  : "Start Whittle again to find its window. Quit is in the menu and in Commands."}
              </Service>
              <Service name="Notifications" found={settings.hasNotifications}>
                {settings.hasNotifications ? "Bring you questions and news." : "Questions still wait on Today."}
              </Service>
            </div>
          </Section>
          <p className="faint">
            The log is <code>{settings.log}</code>.
          </p>
        </>
      )}
    </Answered>
  );
}

function Service({ name, found, children }: { name: string; found: boolean; children: string }) {
  return (
    <div>
      <span>{name}</span>
      <span className="grow faint">{children}</span>
      {found ? <Status is="ok" /> : <Status is="warn">Not found</Status>}
    </div>
  );
}

function Shortcut({ shortcut, shortcutProblem }: DesktopSettings) {
  const [listening, setListening] = useState(false);
  const set = useCommand("shortcut_set", {
    says: (_, { keys }) => (keys ? `${keys} opens quick entry` : "The shortcut is off"),
    showsFailure: true,
  });
  const record = (event: KeyboardEvent<HTMLInputElement>) => {
    const keys = keysOf(event);
    if (!keys) return;
    event.preventDefault();
    const box = event.currentTarget;
    set.mutate({ keys }, { onSuccess: () => box.blur() });
  };
  return (
    <Section
      title="Quick entry"
      about="From any program, press these keys, type a few letters of a form's name, and Enter."
    >
      <Field
        label="Shortcut"
        help="To change it, press the new keys in this box."
        failure={set.error?.message ?? shortcutProblem ?? undefined}
      >
        {(control) => (
          <div className="line">
            <input
              {...control}
              className="input"
              readOnly
              value={listening ? "" : (shortcut ?? "")}
              placeholder={listening ? "Press the keys…" : "Off"}
              onFocus={() => setListening(true)}
              onBlur={() => setListening(false)}
              onKeyDown={record}
            />
            {shortcut && <Button onClick={() => set.mutate({ keys: null })}>Turn off</Button>}
          </div>
        )}
      </Field>
    </Section>
  );
}

/** Nothing while only modifiers are down, or for keys that move the focus. */
function keysOf({ key, code, ctrlKey, altKey, shiftKey, metaKey }: KeyboardEvent): string | undefined {
  if (/^(Control|Alt|Shift|Meta|OS|Tab|Escape)/.test(code)) return;
  const held = Object.entries({ Ctrl: ctrlKey, Alt: altKey, Shift: shiftKey, Super: metaKey });
  // A letter follows the layout. Shift and Alt turn other keys into symbols, so those go by their place.
  const name = /^[a-z]$/i.test(key) ? key.toUpperCase() : code.replace(/^(Key|Digit)/, "");
  return [...held.filter(([, down]) => down).map(([modifier]) => modifier), name].join("+");
}
