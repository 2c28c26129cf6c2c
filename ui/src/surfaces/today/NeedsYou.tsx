// Everything that waits for the person, each with what can be done about it.

import type { Need } from "../../api/bindings";
import { Section } from "../../kit/layout";
import { lazily } from "../../kit/lazily";
import { Status } from "../../kit/Status";
import { approvalsAmong } from "../approvals/WaitingButton";

const ApprovalCards = lazily(async () => (await import("../approvals/ApprovalCards")).ApprovalCards);
const NeedActions = lazily(async () => (await import("./NeedActions")).NeedActions);

export function NeedsYou({ needs }: { needs: Need[] }) {
  if (needs.length === 0) return null;
  const approvals = approvalsAmong(needs);
  const others = needs.filter(({ subject }) => subject.kind !== "approval");
  return (
    <Section title="Needs you">
      {approvals.length > 0 && <ApprovalCards approvals={approvals} />}
      {others.length > 0 && (
        <ul className="card rows needs">
          {others.map(({ severity, title, detail, subject }) => (
            <li key={JSON.stringify(subject)}>
              <Status is={severity} />
              <div className="grow">
                <h3>{title}</h3>
                <p className="soft">{detail}</p>
              </div>
              <div className="line">
                <NeedActions subject={subject} />
              </div>
            </li>
          ))}
        </ul>
      )}
    </Section>
  );
}
