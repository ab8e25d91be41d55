// What stays in place around the views: the verdict, the tabs and the filters.
import { button, counted, el, figure } from "./dom.js";
import { MARKS } from "./marks.js";
import type { PageModel } from "./model.js";
import { address, implementationsAt, type State } from "./state.js";

export const VIEWS = ["", "cases", "unchecked"] as const;

export function banner({ green, about, totals, causes }: PageModel): HTMLElement {
  const amount = (wanted: string): number => causes.filter(({ severity }) => severity === wanted).length;
  const nouns = { trouble: "problem", failing: "failing finding", warning: "warning", waived: "waived finding" };
  const found = Object.entries(nouns).flatMap(([severity, noun]) =>
    amount(severity) > 0 ? [counted(amount(severity), noun)] : [],
  );
  const present = MARKS.filter(({ mark }) => totals[mark] > 0);
  const segments = present.map(({ mark }) => {
    const segment = el("span", { class: mark });
    segment.style.flexGrow = String(totals[mark]);
    return segment;
  });
  const figures = present.map(({ mark, word }) =>
    el(
      "a",
      { class: mark, href: address({ view: "cases", outcome: mark }) },
      el("strong", {}, figure(totals[mark])),
      ` ${word}`,
    ),
  );
  return el(
    "header",
    {},
    el(
      "div",
      {},
      el(
        "h1",
        {},
        el("span", { class: `verdict ${green ? "passed" : "failed"}` }, green ? "Passed" : "Failed"),
        found.join(", ") || "No findings",
      ),
      el("p", { class: "note" }, about.join(" · ")),
    ),
    el(
      "div",
      { class: "totals" },
      el("p", {}, el("span", { class: "note" }, "Runs"), figures),
      el("div", { class: "bar" }, segments),
    ),
    button({ class: "small", title: "Switch between light and dark" }, "Theme", switchTheme),
  );
}

function switchTheme(): void {
  const { style } = document.documentElement;
  const dark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = dark ? "light" : "dark";
}

export function tabs({ causes, cases, caveats }: PageModel, state: State): HTMLElement[] {
  const titles = ["Findings", "Cases", "Not checked"];
  const amounts = [causes.length, cases.length, caveats.flatMap(({ lines }) => lines).length];
  return VIEWS.map((view, index) =>
    el(
      "a",
      { href: address({ ...state, view }), "aria-current": view === state.view ? "page" : undefined },
      titles[index],
      el("span", { class: "count" }, figure(amounts[index] ?? 0)),
    ),
  );
}

/** Each control is named for the part of the state that it sets. */
export function filters({ coordinates, transports }: PageModel): HTMLFormElement {
  const same = (names: string[]): [string, string][] => names.map((name) => [name, name]);
  const choice = (name: keyof State, first: string, options: [string, string][]): HTMLElement =>
    el(
      "select",
      { name, "aria-label": name === "by" ? "columns" : name },
      [["", first], ...options].map(([value, text]) => el("option", { value }, text)),
    );
  return el(
    "form",
    { role: "search" },
    el("input", {
      name: "q",
      type: "search",
      placeholder: "Search  ( / )",
      "aria-label": "search",
      autocomplete: "off",
    }),
    choice("implementation", "All implementations", same([...new Set(coordinates.flatMap(implementationsAt))].sort())),
    choice("transport", "All transports", same(transports)),
    choice(
      "outcome",
      "Any outcome",
      MARKS.map(({ mark, word }) => [mark, `Some ${word}`]),
    ),
    choice("by", "By transport", [
      ["client", "By client"],
      ["server", "By server"],
    ]),
  );
}

export function footer({ programs }: PageModel): HTMLElement {
  const keys = Object.entries({ "/": "search", "j k": "next and previous finding", "1 2 3": "views" });
  return el(
    "footer",
    { class: "note" },
    el("p", {}, programs.join(" · ")),
    el(
      "p",
      {},
      keys.flatMap(([key, use]) => [el("kbd", {}, key), ` ${use} `]),
    ),
  );
}
