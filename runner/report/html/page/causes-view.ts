// The findings: a list by cause, beside the chosen one.
import { causeDetail } from "./cause-detail.js";
import { type Child, counted, el, figure, paged } from "./dom.js";
import type { PageCause, PageModel } from "./model.js";
import { address, runSelector, type State, searcher } from "./state.js";

const HEADINGS: Record<PageCause["severity"], string> = {
  trouble: "Problems",
  failing: "Failing",
  warning: "Warnings",
  waived: "Waived",
};

export function filteredCauses(model: PageModel, state: State): PageCause[] {
  const [matches, runsOf] = [searcher(state), runSelector(model, state)];
  const filtered = state.implementation + state.transport !== "";
  const selected = new Set(
    filtered ? model.cases.flatMap((each) => runsOf(each).flatMap(({ result }) => result.causes)) : [],
  );
  return model.causes.filter(
    (cause, index) =>
      (!filtered || !cause.finding || selected.has(index)) && (state.q === "" || matches(textOf(cause))),
  );
}

function textOf({ label, severity, title, facts, message, finding }: PageCause): string {
  const differences = finding?.differences.map(({ path, values }) => [path, values]);
  return [label, severity, title, facts, message, finding?.cases, finding?.sides, differences].flat(3).join(" ");
}

export function causesView(model: PageModel, state: State): HTMLElement {
  const causes = filteredCauses(model, state);
  const chosen = causes.find(({ id }) => id === state.finding) ?? causes[0];
  if (!chosen) {
    const none = model.causes.length === 0;
    return el("p", { class: "empty" }, none ? "No findings: every run that took place held." : "No finding matches.");
  }
  const entry = (cause: PageCause, index: number): Child[] => {
    const { severity } = cause;
    const first = causes[index - 1]?.severity !== severity;
    const amount = first ? figure(causes.filter((each) => each.severity === severity).length) : "";
    return [
      first && el("h2", {}, HEADINGS[severity], el("span", { class: "count" }, amount)),
      link(cause, state, cause === chosen),
    ];
  };
  const list = el("div", {});
  const more = paged(list, causes, entry, causes.indexOf(chosen) + 1);
  const gone = state.finding !== "" && !model.causes.some(({ id }) => id === state.finding);
  return el(
    "div",
    { class: "causes" },
    gone && el("p", { class: "empty" }, "The finding in the link is not in this report."),
    el("nav", { class: "list", "aria-label": "Findings" }, list, more),
    causeDetail(chosen),
  );
}

function link(
  { id, severity, label, title, subtitle, finding }: PageCause,
  state: State,
  chosen: boolean,
): HTMLElement {
  return el(
    "a",
    { class: severity, href: address({ ...state, finding: id }), "aria-current": chosen ? "true" : undefined },
    el(
      "span",
      { class: "spread" },
      el("strong", { class: finding && "mono" }, finding ? title : label),
      finding && el("span", { class: "note" }, counted(finding.runCount, "run")),
    ),
    el("span", { class: "what" }, finding ? subtitle : title),
    finding && el("span", { class: "note" }, `${label} · ${finding.sides[0]}`),
  );
}
