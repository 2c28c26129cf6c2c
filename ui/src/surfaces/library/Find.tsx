import { Heading } from "../../kit/layout";

export function Find({ query }: { query?: string }) {
  return (
    <div className="screen">
      <Heading title="Find" about={query} />
    </div>
  );
}
