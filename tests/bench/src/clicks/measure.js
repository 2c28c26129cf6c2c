// Times one step: from the act to the first frame that differs, and to the first that holds what the step shows.
const WAITING = ".waiting-line, .loading";
const isLine = (node) => node.className === "waiting-line";
const isOnlyTheLine = ({ type, addedNodes, removedNodes }) =>
  type === "childList" && [...addedNodes, ...removedNodes].every(isLine);
const isLineSeen = () => {
  const line = document.querySelector(".waiting-line");
  return line && getComputedStyle(line).opacity === "1";
};

/** What `look` sees as the next frame begins, once that frame has been painted. */
const painted = (look) =>
  new Promise((done) =>
    requestAnimationFrame(() => {
      const seen = look();
      setTimeout(() => done(seen));
    }),
  );

/** `act` finds its control and gives what presses it, so that the finding is not timed. */
window.measure = async ({ name, act, shows }) => {
  const press = await act();
  if (shows()) throw `“${name}” shows its content before it is done`;
  let changed = false;
  const watcher = new MutationObserver((records) => {
    changed ||= !records.every(isOnlyTheLine);
  });
  watcher.observe(document.body, { subtree: true, childList: true, attributes: true, characterData: true });
  const start = performance.now();
  press();
  for (let feedback; ; ) {
    const [differs, holds] = await painted(() => [
      changed || isLineSeen(),
      shows() && !document.querySelector(WAITING),
    ]);
    const took = performance.now() - start;
    if (differs || holds) {
      feedback ??= took;
      watcher.disconnect();
    }
    if (holds) return [feedback, took];
    if (took > 20_000) throw `“${name}” never showed its content: ${document.querySelector("main").innerText}`;
  }
};
