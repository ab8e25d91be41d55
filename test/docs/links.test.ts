import { existsSync, globSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { marked } from "marked";
import { expect, test } from "vitest";

const PAGES = ["README.md", "CHANGELOG.md", ...globSync("docs/*.md")];

function tokensOf(page, type) {
  const found = [];
  marked.walkTokens(marked.lexer(readFileSync(page, "utf8")), (token) => token.type === type && found.push(token));
  return found;
}

const anchorsOf = (page) =>
  tokensOf(page, "heading").map(({ text }) =>
    text
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );

test.each(PAGES)("the links of %s lead somewhere", (page) => {
  const broken = tokensOf(page, "link").filter(({ href }) => {
    const [path, anchor] = href.split("#");
    const file = path ? join(dirname(page), path) : page;
    return !URL.canParse(href) && !(existsSync(file) && (!anchor || anchorsOf(file).includes(anchor)));
  });
  expect(broken.map(({ href }) => href)).toEqual([]);
});

test("the source files that the manual names exist", () => {
  const named = PAGES.flatMap((page) => tokensOf(page, "codespan")).map(({ text }) => text);
  const paths = named.filter((text) => /^(?:runner|test)\/[\w./-]*$/.test(text));
  expect(paths).toContain("runner/session/subject.ts");
  expect(paths.filter((path) => !existsSync(path))).toEqual([]);
});

test("the README lists every page, and shows the tutorial's own failure", () => {
  const linked = tokensOf("README.md", "link").map(({ href }) => join(href));
  expect(globSync("docs/*.md").filter((page) => !linked.includes(page))).toEqual([]);
  expect(readFileSync("docs/tutorial.md", "utf8")).toContain(tokensOf("README.md", "code")[0].text);
});
