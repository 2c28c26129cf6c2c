// Notes whatever the page would print to the console as an error.
window.complaints = [];
const print = console.error;
console.error = (...parts) => {
  window.complaints.push(parts.join(" "));
  print(...parts);
};
// A resize that is put off until the next frame is reported as an error, though nothing has failed.
const isFault = ({ message }) => !message?.startsWith("ResizeObserver loop");
const note = (event, say) => addEventListener(event, (it) => isFault(it) && window.complaints.push(say(it)), true);
note("error", ({ message, target }) => message ?? `${target.src ?? target.href} did not load`);
note("unhandledrejection", ({ reason }) => `unhandled: ${reason?.message ?? reason}`);
note("securitypolicyviolation", ({ violatedDirective, blockedURI }) => `${violatedDirective} refused ${blockedURI}`);
