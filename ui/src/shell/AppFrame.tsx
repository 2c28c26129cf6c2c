// The frame of an app in a window of its own: its pages as tabs, and nothing of the rest of Whittle.

import { ArrowLeft, ArrowRight } from "lucide-react";
import { useAnswer } from "../api/hooks";
import { IconButton } from "../kit/Button";
import { useStore } from "../kit/store";
import { WaitingButton } from "../surfaces/approvals/WaitingButton";
import { AppTools } from "../surfaces/apps/AppTools";
import { Beside } from "./Beside";
import { Main } from "./Frame";
import { appAddress, here } from "./navigation";
import { Overlays } from "./Overlays";
import { Palette } from "./Palette";
import { paletteOpen } from "./panels";
import { listedPage } from "./place";
import { Toasts } from "./Toasts";
import { Waiting } from "./Waiting";
import { WindowTools } from "./WindowTools";

export function AppFrame() {
  const place = useStore(here);
  const withPalette = useStore(paletteOpen);
  const apps = useAnswer("apps", {}).data;
  if (place.at !== "app") return null;
  const app = apps?.find(({ id }) => id === place.app);
  return (
    <div className="frame alone">
      <header className="tab-bar">
        <IconButton label="Back" icon={ArrowLeft} shortcut="mod+[" onClick={() => history.back()} />
        <IconButton label="Forward" icon={ArrowRight} shortcut="mod+]" onClick={() => history.forward()} />
        <nav aria-label="Pages">
          {app?.pages.map((page) => (
            <div key={page.path} className="tab">
              <a
                href={appAddress(app.id, page.path)}
                aria-current={page === listedPage(app, place.path) ? "page" : undefined}
              >
                <span className="clip">{page.title}</span>
              </a>
            </div>
          ))}
        </nav>
        <WaitingButton />
        <AppTools place={place} />
        <WindowTools />
      </header>
      <Main place={place} />
      <Beside place={place} />
      <Waiting />
      <Toasts />
      <Overlays />
      {withPalette && <Palette />}
    </div>
  );
}
