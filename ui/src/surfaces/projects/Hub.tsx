import { Heading } from "../../kit/layout";

export function Hub({ project }: { project: number }) {
  return (
    <div className="screen">
      <Heading title="Project" about={project} />
    </div>
  );
}
