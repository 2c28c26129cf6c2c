// Attaches files and pictures: chosen, dropped or pasted. The field's value is what the host calls them.

import { useMutation } from "@tanstack/react-query";
import { ImagePlus, Upload, X } from "lucide-react";
import { useEffect, useEffectEvent, useRef } from "react";
import type { ChosenFile } from "../../api/bindings";
import { asFailure, command } from "../../api/command";
import { IconButton } from "../../kit/Button";
import { Status } from "../../kit/Status";
import { FileLink } from "../controls";
import { usePage } from "../page";
import type { InputProps } from "./FieldInput";
import { Picture } from "./Picture";
import { asList, fileName } from "./typed";

/** The host's limit, known here so that a far larger file is never read into memory. */
const MOST_MEGABYTES = 25;
const PICTURES = "image/jpeg,image/png,image/webp,image/gif";

function base64Of(file: File): Promise<string> {
  return new Promise((resolve, reject) => {
    if (file.size > MOST_MEGABYTES * 2 ** 20) {
      return reject(asFailure(`${file.name} is too large. A file can be at most ${MOST_MEGABYTES} MB.`));
    }
    const reader = new FileReader();
    reader.onload = () => resolve(`${reader.result}`.split(",")[1] ?? "");
    reader.onerror = () => reject(asFailure(`${file.name} could not be read. Choose it again.`));
    reader.readAsDataURL(file);
  });
}

/** WebKitGTK leaves a picture out of the paste event, but gives it to whoever asks during one. */
async function pastedPicture(): Promise<File | undefined> {
  const items = await navigator.clipboard.read().catch(() => []);
  const blob = await items.find(({ types }) => types.includes("image/png"))?.getType("image/png");
  return blob && new File([blob], "Pasted picture.png");
}

export function FileInput({ control, field, value, onChange }: InputProps) {
  const { target } = usePage();
  const box = useRef<HTMLFieldSetElement>(null);
  const values = asList(value);
  const isPicture = field.kind === "image";
  const store = async (file: File | ChosenFile) => {
    const stored = await ("handle" in file
      ? command("attach_dropped", { ...target, file: file.handle })
      : command("attach", { ...target, name: file.name, base64: await base64Of(file) }));
    // This refuses what is not a picture, and has the thumbnails ready before a gallery asks for them.
    if (isPicture) await command("picture", { ...target, value: stored, size: "small" });
    return stored;
  };
  const attach = useMutation({
    mutationFn: (files: (File | ChosenFile)[]) => Promise.all(files.slice(0, field.many ? undefined : 1).map(store)),
    onSuccess: (added) => onChange(field.many ? [...new Set([...values, ...added])] : (added[0] ?? value)),
  });

  const onDropped = useEffectEvent((event: Event) => attach.mutate((event as CustomEvent<ChosenFile[]>).detail));
  // A pasted file goes to the field that has the focus, or else to the first such field of the form that has.
  const onPaste = useEffectEvent((event: ClipboardEvent) => {
    const focused = document.activeElement;
    const meant =
      focused?.closest("[data-takes-files]") ?? focused?.closest("form")?.querySelector("[data-takes-files]");
    if (meant !== box.current || !event.clipboardData) return;
    const { files, types } = event.clipboardData;
    if (files.length > 0) {
      event.preventDefault();
      attach.mutate([...files]);
    } else if (!types.includes("text/plain")) {
      void pastedPicture().then((picture) => picture && attach.mutate([picture]));
    }
  });
  useEffect(() => {
    const stop = new AbortController();
    box.current?.addEventListener("dropped", (event) => onDropped(event), { signal: stop.signal });
    document.addEventListener("paste", (event) => onPaste(event), { signal: stop.signal });
    return () => stop.abort();
  }, []);

  const invitation = isPicture ? "Choose, drop or paste" : "Choose or drop a file";
  return (
    <>
      <fieldset ref={box} className="input line wrap file" data-takes-files aria-busy={attach.isPending}>
        {values.map((each) => {
          const name = fileName(each);
          const remove = () => onChange(field.many ? values.filter((other) => other !== each) : "");
          return (
            <span key={each} className="line attached">
              {isPicture && <Picture value={each} size="small" zoom />}
              {isPicture ? <span className="clip">{name}</span> : <FileLink value={each} name={name} />}
              <IconButton label={`Remove ${name}`} icon={X} onClick={remove} />
            </span>
          );
        })}
        <label
          className="grow line placeholder"
          title={`${isPicture ? "JPEG, PNG, WebP or GIF" : "Any file"}, up to ${MOST_MEGABYTES} MB`}
        >
          <input
            {...control}
            type="file"
            className="unseen"
            accept={isPicture ? PICTURES : undefined}
            multiple={field.many}
            onChange={({ target: input }) => {
              attach.mutate([...(input.files ?? [])]);
              input.value = "";
            }}
          />
          {attach.isPending ? (
            <Status is="running">Attaching</Status>
          ) : (
            <>
              {isPicture ? <ImagePlus /> : <Upload />}
              {values.length === 0 ? invitation : field.many ? "Add" : "Replace"}
            </>
          )}
        </label>
      </fieldset>
      {attach.error && (
        <p className="field-failure" role="alert">
          {attach.error.message}
        </p>
      )}
    </>
  );
}
