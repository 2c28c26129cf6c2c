import { Heading } from "../../kit/layout";

export function Research() {
  return (
    <div className="screen">
      <Heading title="Research" />
    </div>
  );
}
