import { Heading } from "../../kit/layout";

export function InboxScreen() {
  return (
    <div className="screen">
      <Heading title="Inbox" />
    </div>
  );
}
