// The page of `--html`: unpacks the model, and draws the view that the address names.
import { casesView } from "./cases-view.js";
import { causesView, filteredCauses } from "./causes-view.js";
import { el, paged } from "./dom.js";
import { banner, filters, footer, tabs, VIEWS } from "./frame.js";
import type { PageModel } from "./model.js";
import { address, currentState, type State, searcher } from "./state.js";

async function unpack(): Promise<PageModel> {
  const packed = Uint8Array.fromBase64(document.getElementById("model")?.textContent ?? "");
  return new Response(new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

function caveatsView({ caveats }: PageModel, state: State): HTMLElement {
  if (caveats.length === 0) return el("p", { class: "empty" }, "Nothing was skipped, unobserved or ignored.");
  const sections = caveats.map(({ title, lines }) => {
    const list = el("ul", {});
    const more = paged(list, lines.filter(searcher(state)), (line) => el("li", {}, line));
    return el("section", {}, el("h2", {}, title), list, more);
  });
  return el("div", { class: "caveats" }, sections);
}

class Page {
  private readonly tabs = el("nav", { class: "tabs", "aria-label": "Views" });
  private readonly main = el("main", {});
  private readonly form: HTMLFormElement;
  private readonly controls: (HTMLInputElement | HTMLSelectElement)[];

  constructor(private readonly model: PageModel) {
    this.form = filters(model);
    this.controls = [...this.form.querySelectorAll<HTMLInputElement | HTMLSelectElement>("input, select")];
  }

  start(): void {
    const toolbar = el("div", { class: "toolbar" }, this.tabs, this.form);
    document.getElementById("app")?.replaceChildren(banner(this.model), toolbar, this.main, footer(this.model));
    this.form.addEventListener("submit", (event) => event.preventDefault());
    this.form.addEventListener("input", () => {
      this.change(Object.fromEntries(this.controls.map(({ name, value }) => [name, value])));
    });
    addEventListener("keydown", (event) => this.press(event));
    addEventListener("hashchange", () => this.arrive());
    this.draw();
  }

  /** Unlike a link, it adds nothing to the history. */
  private change(changes: Partial<State>): void {
    history.replaceState(null, "", address({ ...currentState(), ...changes }));
    this.draw();
  }

  /** The link that was followed is drawn anew, so the focus needs a place. */
  private arrive(): void {
    this.draw();
    const stacked = matchMedia("(max-width: 860px)").matches && currentState().finding !== "";
    const target = this.main.querySelector<HTMLElement>(stacked ? ".detail" : "[aria-current]");
    (target ?? this.tabs.querySelector<HTMLElement>("[aria-current]"))?.focus();
  }

  private draw(): void {
    const state = currentState();
    for (const control of this.controls) control.value = state[control.name as keyof State];
    this.form.dataset.view = state.view;
    this.tabs.replaceChildren(...tabs(this.model, state));
    const scrolled = this.main.querySelector(".list")?.scrollTop ?? 0;
    const view = state.view === "cases" ? casesView : state.view === "unchecked" ? caveatsView : causesView;
    this.main.replaceChildren(view(this.model, state));
    this.main.querySelector(".list")?.scrollTo(0, scrolled);
    this.main.querySelector("[aria-current]")?.scrollIntoView({ block: "nearest" });
  }

  private press(event: KeyboardEvent): void {
    const { key, target } = event;
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (target instanceof HTMLElement && this.form.contains(target)) {
      if (key === "Escape" || (key === "Enter" && target instanceof HTMLInputElement)) target.blur();
      return;
    }
    const view = VIEWS[Number(key) - 1];
    if (key === "/") this.controls[0]?.focus();
    else if (key === "j" || key === "k") this.step(key === "j" ? 1 : -1);
    else if (view !== undefined) location.hash = address({ ...currentState(), view });
    else return;
    event.preventDefault();
  }

  private step(by: number): void {
    const state = currentState();
    const ids = filteredCauses(this.model, state).map(({ id }) => id);
    this.change({ view: "", finding: ids[Math.max(ids.indexOf(state.finding), 0) + by] ?? state.finding });
    this.main.querySelector<HTMLElement>("[aria-current]")?.focus();
  }
}

void unpack().then((model) => new Page(model).start());
