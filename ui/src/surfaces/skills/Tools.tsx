// What agents can be handed: skills, connections and the code library.

import { Heading } from "../../kit/layout";
import { CodeLibrary } from "../clones/CodeLibrary";
import { ConnectionList } from "./ConnectionList";
import { Skills } from "./Skills";
import "./skills.css";

export function Tools() {
  return (
    <div className="screen">
      <Heading title="Tools" about="What your agents can draw on." />
      <Skills />
      <ConnectionList />
      <CodeLibrary />
    </div>
  );
}
