import { Heading } from "../../kit/layout";

export function Projects() {
  return (
    <div className="screen">
      <Heading title="Projects" />
    </div>
  );
}
