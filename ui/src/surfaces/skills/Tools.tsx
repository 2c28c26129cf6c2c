import { Heading } from "../../kit/layout";

export function Tools() {
  return (
    <div className="screen">
      <Heading title="Tools" />
    </div>
  );
}
