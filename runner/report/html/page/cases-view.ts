// The grid: a row per case, and a column per transport or implementation. A cell opens the runs that it stands for.
import { button, type Child, counted, el, figure, paged } from "./dom.js";
import { MARKS } from "./marks.js";
import type { PageCase, PageCoordinates, PageModel } from "./model.js";
import { address, implementationsAt, type Run, runSelector, type State, searcher } from "./state.js";

export function casesView(model: PageModel, state: State): HTMLElement {
  const [matches, runsOf] = [searcher(state), runSelector(model, state)];
  const columnOf = ({ transport, client, server, side }: PageCoordinates): string =>
    state.by === "" ? transport : (side ?? (state.by === "client" ? client : server) ?? "service");
  const used = new Set<string>();
  const cases = model.cases.filter((testCase) => {
    const runs = matches(`${testCase.topic} ${testCase.name}`) ? runsOf(testCase) : [];
    const wanted = runs.some(({ result }) => state.outcome === "" || result.mark === state.outcome);
    if (wanted) for (const { at } of runs) used.add(columnOf(at));
    return wanted;
  });
  if (cases.length === 0) return el("p", { class: "empty" }, "No case matches.");
  const columns = state.by === "" ? model.transports.filter((name) => used.has(name)) : [...used].sort();
  const row = (testCase: PageCase): HTMLElement => {
    const runs = runsOf(testCase);
    const cells = columns.map((column) =>
      cell(
        runs.filter(({ at }) => columnOf(at) === column),
        model,
      ),
    );
    return el("tr", {}, el("th", { scope: "row" }, caseName(testCase)), cells);
  };
  const body = el("tbody", {});
  const more = paged(body, cases, row);
  const head = [counted(cases.length, "case"), ...columns].map((name) => el("th", { scope: "col" }, name));
  return el("div", { class: "grid" }, el("table", {}, el("thead", {}, el("tr", {}, head)), body), more);
}

function caseName({ name }: PageCase): Child[] {
  const end = name.indexOf("/") + 1;
  return [el("span", { class: "note" }, name.slice(0, end)), name.slice(end)];
}

function cell(runs: Run[], model: PageModel): HTMLElement {
  const groups = MARKS.map((each) => ({ ...each, own: runs.filter(({ result }) => result.mark === each.mark) })).filter(
    ({ own }) => own.length > 0,
  );
  const [worst] = groups;
  if (!worst) return el("td", {});
  const label = groups.map(({ own, word }) => `${own.length} ${word}`).join(", ");
  const amount = groups.length > 1 ? `${figure(worst.own.length)}/${figure(runs.length)}` : figure(runs.length);
  const opener = button(
    { class: `cell ${worst.mark}`, title: label, "aria-label": label, "aria-expanded": "false" },
    `${worst.sign} ${amount}`,
    () =>
      toggle(opener, () =>
        runList(
          groups.flatMap(({ own }) => own),
          model,
        ),
      ),
  );
  return el("td", {}, opener);
}

/** At most one cell is open, in a row of its own under its case. */
function toggle(opener: HTMLElement, content: () => Child[]): void {
  const wasOpen = opener.ariaExpanded === "true";
  document.querySelector(".grid .opened")?.remove();
  for (const other of document.querySelectorAll(".grid [aria-expanded=true]")) other.ariaExpanded = "false";
  const row = opener.closest("tr");
  if (wasOpen || !row) return;
  opener.ariaExpanded = "true";
  row.after(el("tr", { class: "opened" }, el("td", { colspan: String(row.cells.length) }, content())));
}

function runList(runs: Run[], { causes }: PageModel): Child[] {
  const list = el("ul", {});
  const entry = ({ at, result }: Run): HTMLElement =>
    el(
      "li",
      {},
      el("span", { class: `pill ${result.mark}` }, MARKS.find(({ mark }) => mark === result.mark)?.word),
      [...implementationsAt(at), at.transport, at.axes].filter(Boolean).join(" · "),
      result.causes.map((index) => el("a", { href: address({ finding: causes[index]?.id }) }, causes[index]?.title)),
      result.reason && el("pre", {}, result.reason),
    );
  return [list, paged(list, runs, entry)];
}
