// What can appear over any screen. Its code loads once the start is over.

import { useEffect } from "react";
import { lazily } from "../kit/lazily";
import { useStore } from "../kit/store";
import { capturing } from "../surfaces/inbox/capture";
import { DropOverlay } from "../surfaces/sheets/DropOverlay";
import { sheetWork } from "../surfaces/sheets/open";
import { intended } from "./intents";
import { listenForMenuKeys } from "./menuKeys";
import { SelectionMenu } from "./SelectionMenu";

const IntentDialog = lazily(async () => (await import("./IntentDialog")).IntentDialog);
const CaptureDialog = lazily(async () => (await import("../surfaces/inbox/CaptureDialog")).CaptureDialog);
const StartDialog = lazily(async () => (await import("../surfaces/sheets/StartDialog")).StartDialog);
const ImportDialog = lazily(async () => (await import("../surfaces/sheets/ImportDialog")).ImportDialog);
const ExportDialog = lazily(async () => (await import("../surfaces/sheets/ExportDialog")).ExportDialog);

export function Overlays() {
  const intent = useStore(intended);
  const work = useStore(sheetWork);
  const capture = useStore(capturing);
  useEffect(listenForMenuKeys, []);
  // It has to catch the keys typed straight after its shortcut.
  useEffect(CaptureDialog.preload, []);
  const close = () => sheetWork.get() === work && sheetWork.set(null);
  return (
    <>
      <SelectionMenu />
      <DropOverlay />
      {capture && <CaptureDialog {...capture} onClose={() => capturing.set(null)} />}
      {intent && <IntentDialog {...intent} onClose={() => intended.set(null)} />}
      {work?.to === "start" && <StartDialog key={work.file.handle} {...work} onClose={close} />}
      {work?.to === "import" && <ImportDialog key={work.file.handle} {...work} onClose={close} />}
      {work?.to === "export" && <ExportDialog {...work} onClose={close} />}
    </>
  );
}
