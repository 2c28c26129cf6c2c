import { Heading } from "../../kit/layout";

export function Week() {
  return (
    <div className="screen">
      <Heading title="This week" />
    </div>
  );
}
