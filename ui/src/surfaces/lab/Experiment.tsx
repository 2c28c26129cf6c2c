import { Heading } from "../../kit/layout";

export function Experiment(_: { experiment: number; query?: string }) {
  return (
    <div className="screen">
      <Heading title="Experiment" />
    </div>
  );
}
