// Notes whatever the page would print to the console as an error.
window.complaints = [];
const print = console.error;
console.error = (...parts) => {
  window.complaints.push(parts.join(" "));
  print(...parts);
};
const note = (event, say) => addEventListener(event, (happened) => window.complaints.push(say(happened)), true);
note("error", ({ message, target }) => message ?? `${target.src ?? target.href} did not load`);
note("unhandledrejection", ({ reason }) => `unhandled: ${reason?.message ?? reason}`);
note("securitypolicyviolation", ({ violatedDirective, blockedURI }) => `${violatedDirective} refused ${blockedURI}`);
