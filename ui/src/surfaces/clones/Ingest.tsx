import { Heading } from "../../kit/layout";

export function Ingest() {
  return (
    <div className="screen">
      <Heading title="Ingest" />
    </div>
  );
}
