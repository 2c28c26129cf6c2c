// Taking a capture, or changing one. Either way its classification is the person's to give.

import "./inbox.css";
import { useLayoutEffect, useRef, useState } from "react";
import type { Classification, InboxCapture } from "../../api/bindings";
import { useCommand } from "../../api/hooks";
import { Keys } from "../../kit/Button";
import { Composer } from "../../kit/Composer";
import { Dialog, DialogFoot } from "../../kit/Dialog";
import { Notice } from "../../kit/Status";
import { toast } from "../../kit/toast";
import { CLASSIFICATION_CHOICES, CLASSIFICATIONS } from "../../kit/words";
import { ownApp } from "../../shell/alone";
import { go, here } from "../../shell/navigation";
import { scope } from "../../shell/scope";
import { withSpoken } from "../voice/recordings";
import { VoiceButton } from "../voice/VoiceButton";
import { type Capturing, isLower, unfinished } from "./capture";
import { ProjectSelect, useProjects } from "./projects";

type Props = Capturing & { editing?: InboxCapture; onClose: () => void };

export function CaptureDialog({ text: given, source, onCaptured, editing, onClose }: Props) {
  const place = here.get();
  const from = editing?.classification ?? source?.classification;
  const [text, setText] = useState(given || unfinished.get());
  const [picked, choose] = useState(from);
  const [project, setProject] = useState(
    editing ? editing.project : place.at === "project" ? place.project : scope.get(),
  );
  const ofProject = useProjects().find(({ id }) => id === project)?.classification;
  const chosen = picked ?? ofProject ?? null;
  const [asked, setAsked] = useState(false);
  const choices = useRef<HTMLDivElement>(null);
  // The box can measure its text only once the dialog is open.
  const [shown, show] = useState(false);
  useLayoutEffect(() => show(true), []);
  const write = (text: string) => {
    setText(text);
    if (!given) unfinished.set(text);
  };
  const add = useCommand("capture_add", {
    showsFailure: true,
    done: () => {
      write("");
      onClose();
      onCaptured?.();
      const seen = ownApp || place.at === "inbox";
      toast("ok", "Captured", seen ? undefined : { label: "Open the inbox", run: () => go({ at: "inbox" }) });
    },
  });
  const edit = useCommand("capture_edit", { says: "Saved", done: onClose, showsFailure: true });
  const { error, isPending } = editing ? edit : add;
  const lowers = !!from && !!chosen && isLower(chosen, from);

  const file = () => {
    if (isPending || !text.trim()) return;
    if (!chosen) {
      setAsked(true);
      choices.current?.querySelector("input")?.focus();
    } else if (editing) {
      edit.mutate({
        capture: editing.id,
        edit: { text, classification: chosen, project: { id: project } },
        confirmed: lowers,
      });
    } else {
      const taken = source ? { title: source.title, address: source.address } : null;
      add.mutate({ capture: { text, classification: chosen, project, source: taken } });
    }
  };
  const onText = (said: string, classification: Classification) => {
    write(withSpoken(text, said));
    choose(classification);
  };
  return (
    <Dialog title={editing ? "Edit the capture" : "Capture"} onClose={onClose}>
      <div className="stack capture-form">
        <Composer
          label="What to capture"
          placeholder="A thought, a to-do, a link…"
          dir="auto"
          rows={3}
          value={shown ? text : ""}
          onChange={write}
          onSend={file}
        >
          <ProjectSelect value={project} onChange={setProject} quiet />
          <span className="grow clip faint">{source && `From ${source.title}`}</span>
          <VoiceButton classification={chosen} onText={onText} />
        </Composer>
        <div
          role="radiogroup"
          aria-label="Classification"
          ref={choices}
          className="capture-classes"
          onKeyDown={({ key }) => key === "Enter" && file()}
        >
          <p className="faint" data-asked={asked && !chosen} aria-live="polite">
            {asked && !chosen ? "Choose a classification first." : "Classification"}
          </p>
          {CLASSIFICATION_CHOICES.map(({ value, label }, index) => (
            <label key={value} className="line" data-shortcut={`mod+${index + 1}`}>
              <input
                type="radio"
                name="classification"
                aria-label={label}
                checked={value === chosen}
                onChange={() => choose(value)}
              />
              <span className="grow">
                {label}
                <span className="faint">{CLASSIFICATIONS[value].meaning}</span>
              </span>
              <Keys shortcut={`mod+${index + 1}`} />
            </label>
          ))}
        </div>
        {lowers && (
          <Notice is="warn" word="Lowered">
            It was {CLASSIFICATIONS[from].label.toLowerCase()}. More routes could now see what is made of it.
          </Notice>
        )}
        {error && <Notice is="fail">{error.message}</Notice>}
        <DialogFoot onCancel={onClose} disabled={!text.trim()} busy={isPending} onClick={file}>
          {lowers ? "Lower and save" : editing ? "Save" : "Add to the inbox"}
        </DialogFoot>
      </div>
    </Dialog>
  );
}
