// One finding in full.
import { button, type Child, counted, el, paged } from "./dom.js";
import type { PageCause, PageFinding } from "./model.js";
import { address } from "./state.js";

export function causeDetail({ id, severity, label, title, subtitle, facts, message, finding }: PageCause): HTMLElement {
  const link = new URL(address({ finding: id }), location.href).href;
  return el(
    "article",
    { class: "detail", tabindex: "-1" },
    el(
      "div",
      { class: "spread" },
      el(
        "p",
        {},
        finding && el("span", { class: `pill ${severity}` }, severity),
        el("span", { class: finding ? "pill" : "pill failing" }, label),
      ),
      copyButton("Copy link", link),
    ),
    el("h2", { class: finding && "mono" }, title),
    subtitle && el("p", { class: "subtitle" }, subtitle),
    finding && diffTable(finding),
    factList(facts),
    message && el("pre", {}, message),
    finding && evidence(finding),
  );
}

function evidence({ repeat, waiver, exchange, journal, cases }: PageFinding): Child[] {
  const lines = exchange?.lines.map((line) => el("div", { class: line.startsWith(">") ? "sent" : "received" }, line));
  const caseList = el("ul", { class: "cases" });
  const more = paged(caseList, cases, (name) =>
    el("li", {}, el("a", { href: address({ view: "cases", q: name }) }, name)),
  );
  return [
    copyable("Repeat it", "Copy command", repeat),
    section(
      "Wire exchange",
      exchange
        ? [
            note(`Of ${exchange.run}. Lines with > are the client's, and with < the server's.`),
            el("pre", { class: "exchange" }, lines),
          ]
        : note("None was recorded. It takes a run with --html or --trace, a reference side, and a call that ends."),
    ),
    section(
      "The handler's journal",
      journal
        ? factList(journal, "mono")
        : note("None was observed: the server keeps none, or this is not about one call."),
    ),
    waiver && copyable(`To accept it, add to ${waiver.file}`, "Copy waiver", waiver.text),
    section(`In ${counted(cases.length, "case")}`, [caseList, more]),
  ];
}

function section(title: string, content: Child | Child[], action?: Child): HTMLElement {
  return el("section", {}, el("div", { class: "spread" }, el("h3", {}, title), action), content);
}

function note(text: string): HTMLElement {
  return el("p", { class: "note" }, text);
}

function factList(facts: [string, string][], style?: string): HTMLElement {
  return el(
    "dl",
    { class: style },
    facts.flatMap(([label, text]) => [el("dt", {}, label), el("dd", {}, text)]),
  );
}

function copyable(title: string, action: string, text: string): HTMLElement {
  return section(title, el("pre", { class: "copyable" }, text), copyButton(action, text));
}

function copyButton(label: string, text: string): HTMLElement {
  const copy = button({ class: "small", "aria-live": "polite" }, label, async () => {
    try {
      await navigator.clipboard.writeText(text);
      copy.textContent = "Copied";
    } catch {
      // A page served over plain HTTP has no clipboard.
      copy.textContent = "Not allowed here: select the text";
    }
    setTimeout(() => copy.replaceChildren(label), 2000);
  });
  return copy;
}

function diffTable({ sides, differences }: PageFinding): HTMLElement {
  const rows = differences.flatMap(({ path, note: remark, values: [ours, theirs] }) => [
    el(
      "tr",
      {},
      el("th", { colspan: "2", class: "path" }, path, remark && el("span", { class: "note" }, ` ${remark}`)),
    ),
    el(
      "tr",
      {},
      el("td", { class: "ours" }, marked(ours, theirs)),
      el("td", { class: "theirs" }, marked(theirs, ours)),
    ),
  ]);
  const head = el(
    "tr",
    {},
    sides.map((side) => el("th", { scope: "col" }, side)),
  );
  return el("table", { class: "diff" }, el("thead", {}, head), el("tbody", {}, rows));
}

/** Marks the words between what the two values start and end with alike. */
function marked(value: string, other: string): Child[] {
  const [ours = [], theirs = []] = [value, other].map((text) => text.match(/\w+|./gsu) ?? []);
  const shorter = Math.min(ours.length, theirs.length);
  let [start, end] = [0, 0];
  while (start < shorter && ours[start] === theirs[start]) start++;
  while (start + end < shorter && ours.at(-1 - end) === theirs.at(-1 - end)) end++;
  const part = (from: number, to?: number): string => ours.slice(from, to).join("");
  return [part(0, start), el("mark", {}, part(start, ours.length - end)), part(ours.length - end)];
}
