import { Heading } from "../../kit/layout";

export function Lab() {
  return (
    <div className="screen">
      <Heading title="Lab" />
    </div>
  );
}
