// The end of every window's top bar: Ask, the palette, and the native menu where the system has no menu bar.

import { Menu, Search } from "lucide-react";
import { command } from "../api/command";
import { useCommand } from "../api/hooks";
import { Button, IconButton } from "../kit/Button";
import { onMac } from "../kit/shortcuts";
import { AskButton } from "../surfaces/ask/AskButton";
import { CAPTURE_SHORTCUT, openCapture } from "../surfaces/inbox/capture";
import { paletteOpen } from "./panels";

export const QUIT = { shortcut: "mod+q", run: () => void command("stop", {}) };

export function WindowTools() {
  const menu = useCommand("menu");
  const dropMenu = ({ currentTarget }: React.MouseEvent) => {
    const { right, bottom } = currentTarget.getBoundingClientRect();
    menu.mutate({ x: right, y: bottom });
  };
  return (
    <>
      <AskButton />
      <Button
        look="quiet"
        icon={Search}
        shortcut="mod+k"
        aria-label="Commands"
        title="Commands"
        onClick={() => paletteOpen.set(true)}
      >
        Commands
      </Button>
      {!onMac() && (
        // The focus stays where it is, for the Edit menu to act on.
        <IconButton
          label="Menu"
          icon={Menu}
          shortcut="f10"
          onMouseDown={(event) => event.preventDefault()}
          onClick={dropMenu}
        />
      )}
      <button type="button" hidden data-shortcut={CAPTURE_SHORTCUT} onClick={() => openCapture()} />
      <button type="button" hidden data-shortcut={QUIT.shortcut} onClick={QUIT.run} />
    </>
  );
}
