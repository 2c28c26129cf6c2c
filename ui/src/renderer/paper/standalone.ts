// The sheet as one HTML file, which runs no script and fetches nothing.

import extended from "@fontsource-variable/inter/files/inter-latin-ext-wght-normal.woff2?inline";
import latin from "@fontsource-variable/inter/files/inter-latin-wght-normal.woff2?inline";

const POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; font-src data:";

function allRules(): CSSRule[] {
  return [...document.styleSheets].flatMap((sheet) => [...sheet.cssRules]);
}

/** Makes the rules for paper hold on the screen too, and gives the way back. */
export function applyPrintRules(): () => void {
  const rules = allRules().filter((rule) => rule instanceof CSSMediaRule && rule.media.mediaText === "print");
  const set = (media: string) => {
    for (const rule of rules as CSSMediaRule[]) rule.media.mediaText = media;
  };
  set("all");
  return () => set("print");
}

/** Tells how many style sheets there are, whenever one has loaded. */
export function watchStyles(tell: (count: number) => void): () => void {
  const count = () => tell(document.styleSheets.length);
  document.addEventListener("load", count, true);
  return () => document.removeEventListener("load", count, true);
}

/** Only the text face goes along, and only the part of it that is used. */
function embedded(rule: CSSRule, text: string): string {
  if (!(rule instanceof CSSFontFaceRule)) return rule.cssText;
  const isExtended = rule.cssText.includes("latin-ext");
  if (
    !rule.cssText.includes("Inter") ||
    (isExtended && !/[\u0100-\u024f\u1e00-\u1eff\u20a0-\u20ab\u20ad-\u20bf]/.test(text))
  )
    return "";
  return rule.cssText.replace(/url\(.*?\)/, `url("${isExtended ? extended : latin}")`);
}

export function standalone(sheet: HTMLElement, title: string, language: string): string {
  const copy = sheet.cloneNode(true) as HTMLElement;
  // What is not to be seen is not to be sent: a part left out, or a value kept for a screen reader's control.
  const [originals, copies] = [sheet.querySelectorAll("*"), copy.querySelectorAll("*")];
  originals.forEach((original, at) => {
    const twin = copies[at] as Element;
    if (getComputedStyle(original).display === "none" || original.matches(".left-out, .paper-tick")) twin.remove();
    if (original instanceof HTMLInputElement) twin.toggleAttribute("checked", original.checked);
    if (original.getAttribute("href")?.startsWith("#/")) twin.removeAttribute("href");
    // A list that has been sent can still be ticked off, which takes no script.
    twin.toggleAttribute("inert", twin.matches("input:not(.check-item *)"));
    for (const name of ["tabindex", "data-entry", "aria-describedby"]) twin.removeAttribute(name);
  });
  for (const button of copy.querySelectorAll("button")) {
    const words = Object.assign(document.createElement("span"), { className: button.className });
    words.append(...button.childNodes);
    button.replaceWith(words);
  }
  const styles = allRules().map((rule) => embedded(rule, copy.textContent));
  const text = (value: string) => Object.assign(document.createElement("p"), { textContent: value }).innerHTML;
  return `<!doctype html>
<html lang="${language}" data-theme="light" class="saved-page">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${text(title)}</title>
<style>${styles.join("\n")}</style>
${copy.outerHTML}
</html>
`;
}
