// What has been typed into an experiment's files and is not in them yet. It outlives the screen and the window.

import type { ExperimentDetail, Failure } from "../../api/bindings";
import { catchUp } from "../../api/changes";
import { asFailure, command } from "../../api/command";
import { ask, cache, useAnswer } from "../../api/hooks";
import { saved, store, useStore } from "../../kit/store";
import { toast } from "../../kit/toast";
import { SOURCE } from "./words";

/** With no `variant` it is the experiment's own file. */
export type File = { experiment: number; variant: string | null };
/** `version` is the one that the typing began from. */
export type Typed = File & { text: string; version: string; failure?: Failure };

const PAUSE_MS = 600;
/** The webview's storage is small, and the host takes nothing so long. */
const LONGEST_STORED = 1 << 20;

const stored = saved<Typed[]>("lab typing", []);
export const typing = store(stored.get());
typing.subscribe(() => stored.set(typing.get().filter(({ text }) => text.length <= LONGEST_STORED)));

const isOf = (file: File) => (typed: Typed) => typed.experiment === file.experiment && typed.variant === file.variant;
export const typedIn = (file: File) => typing.get().find(isOf(file));

export const forget = (file: File) => typing.set(typing.get().filter((typed) => !isOf(file)(typed)));
export const forgetAll = (experiment: number) =>
  typing.set(typing.get().filter((typed) => typed.experiment !== experiment));

function note(typed: Typed) {
  const at = typing.get().findIndex(isOf(typed));
  typing.set(at < 0 ? [...typing.get(), typed] : typing.get().with(at, typed));
}

export function onDisk(detail: ExperimentDetail | undefined, variant: string | null) {
  if (variant !== null) return detail?.variants.find(({ name }) => name === variant);
  return detail && { text: detail.source, version: detail.version };
}

let pause: ReturnType<typeof setTimeout> | undefined;

/** A variant is saved at each pause. The experiment's own file is not, as half a line of it is a broken one. */
export function useTyping(file: File) {
  const typed = useStore(typing).find(isOf(file));
  const held = onDisk(useAnswer("experiment", { experiment: file.experiment }).data, file.variant);
  const onChange = (text: string) => {
    note({ ...file, version: held?.version ?? "", ...typedIn(file), text });
    clearTimeout(pause);
    if (file.variant !== null) pause = setTimeout(() => saveVariants(file.experiment), PAUSE_MS);
  };
  return { text: typed?.text ?? held?.text ?? "", onChange, isSaved: !typed };
}

async function send({ experiment, variant, text, version }: Typed) {
  const { queryKey } = ask("experiment", { experiment });
  const answer =
    variant === null
      ? await command("experiment_source_save", { experiment, source: text, version })
      : await command("variant_save", { experiment, variant, text, version });
  // An answer that set out before the save would put the old text back.
  await cache.cancelQueries({ queryKey });
  cache.setQueryData(queryKey, (detail) =>
    "source" in answer
      ? answer
      : detail && { ...detail, variants: detail.variants.map((each) => (each.name === variant ? answer : each)) },
  );
  return answer.version;
}

/** A window can close between a save and its answer, which leaves typing that the file already has. */
async function unlessThere({ experiment, variant, text }: Typed, cause: unknown) {
  const held = onDisk(await cache.fetchQuery({ ...ask("experiment", { experiment }), staleTime: 0 }), variant);
  if (held?.text !== text) throw cause;
  return held.version;
}

async function save(file: File) {
  const sent = typedIn(file);
  if (!sent) return;
  const outcome = await send(sent)
    .catch((cause) => unlessThere(sent, cause))
    .then(
      (version) => ({ version, failure: undefined }),
      (cause) => ({ failure: asFailure(cause) }),
    );
  const now = typedIn(file);
  if (!outcome.failure && now?.text === sent.text) forget(file);
  else if (now) note({ ...now, ...outcome });
  void catchUp({ kind: "experiments" });
}

/** Each save needs the version that the one before it gave. */
let queue = Promise.resolve();

function saveEach(isWanted: (typed: Typed) => boolean) {
  queue = queue.then(async () => {
    for (const typed of typing.get().filter(isWanted)) await save(typed);
  });
  return queue;
}

export const saveVariants = (experiment: number) =>
  saveEach((typed) => typed.experiment === experiment && typed.variant !== null);

/** Whether all of it is in the files. If not, the person has been told. */
export async function saveTyping(experiment: number): Promise<boolean> {
  await saveEach((typed) => typed.experiment === experiment);
  const left = typing.get().find((typed) => typed.experiment === experiment && typed.failure);
  if (left) toast("fail", `Your typing in ${left.variant ?? SOURCE} is kept, but not saved. Settle that first.`);
  return !left;
}

/** In place of the file as it is at `version`. */
export function overwrite(typed: Typed, version: string) {
  note({ ...typed, version });
  return saveEach(isOf(typed));
}
