import { QueryClientProvider } from "@tanstack/react-query";
import { renderToStaticMarkup } from "react-dom/server";
import { expect, test } from "vitest";
import { cache } from "../../api/hooks";
import { Answer } from "./Answer";

const html = (text: string) =>
  renderToStaticMarkup(
    <QueryClientProvider client={cache}>
      <Answer text={text} />
    </QueryClientProvider>,
  );

test("HTML stays text, and an image is only named", () => {
  const drawn = html('<img src="https://a.test/x.png"> <script>1</script>\n\n![A chart](https://a.test/y.png)');
  expect(drawn).not.toMatch(/<(img|script|link)/);
  expect(drawn).toContain("&lt;script&gt;");
  expect(drawn).toContain("A chart");
});

test("a link has no href, and shows the host that it really goes to", () => {
  const drawn = html("[https://bank.test](https://bank.test@other.test/login)");
  expect(drawn).not.toContain("href");
  expect(drawn).toContain("> other.test</bdi>");
});

test.each(["javascript:alert(1)", "file:///notes.txt", "#/settings", "/apps"])("%s is not a link", (to) => {
  expect(html(`[Here](${to})`)).not.toContain('role="link"');
});
