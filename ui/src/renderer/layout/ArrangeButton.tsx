// Opens and closes the panel that arranges a page.

import { LayoutList } from "lucide-react";
import { useEffect } from "react";
import { IconButton } from "../../kit/Button";
import { useStore } from "../../kit/store";
import { arranging } from "./layout";

export function ArrangeButton({ app }: { app: string }) {
  const open = useStore(arranging)?.app === app;
  // The mode ends when the person leaves the app's pages.
  useEffect(() => () => arranging.set(arranging.get()?.app === app ? null : arranging.get()), [app]);
  return (
    <IconButton
      label="Arrange page"
      icon={LayoutList}
      aria-expanded={open}
      data-arranges
      data-command={open ? "Stop arranging" : "Arrange page: rename, hide, reorder"}
      onClick={() => arranging.set(open ? null : { app })}
    />
  );
}
