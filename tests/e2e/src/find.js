// Finds an element as a person would: by its role and the words that name it. An open dialog comes first.
const [role, name] = arguments;
const native = {
  button: "button, summary",
  link: "a[href]",
  textbox: "textarea, input:not([type=checkbox], [type=radio], [type=file], [type=hidden])",
  combobox: "select",
  checkbox: "input[type=checkbox]",
  radio: "input[type=radio]",
  dialog: "dialog",
  heading: "h1, h2, h3, h4",
};
const words = (text) => (text ?? "").replace(/\s+/g, " ").trim();
const nameOf = (element) => {
  const labels = element.getAttribute("aria-labelledby")?.split(" ").map((id) => document.getElementById(id));
  const labelled = [...(labels ?? element.labels ?? [])].map((label) => label?.textContent).join(" ");
  return words(element.getAttribute("aria-label") || labelled || element.innerText || element.placeholder);
};
const usable = [...document.querySelectorAll([`[role=${role}]`, native[role]].filter(Boolean).join())].filter(
  (element) => element.getClientRects().length > 0 && !element.matches(":disabled, [aria-disabled=true]"),
);
const exact = usable.filter((element) => nameOf(element) === name);
const matches = [...exact, ...usable.filter((element) => nameOf(element).startsWith(name))];
return matches.find((element) => element.closest("dialog[open], [role=dialog]")) ?? matches[0] ?? null;
