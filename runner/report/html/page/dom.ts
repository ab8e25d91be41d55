// Building elements. Text only ever becomes text nodes.

export type Child = Node | string | false | undefined;

export function el<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Record<string, string | undefined>,
  ...children: (Child | Child[])[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) if (value !== undefined) element.setAttribute(name, value);
  for (const child of children.flat()) if (child) element.append(child);
  return element;
}

export function button(
  attributes: Record<string, string>,
  content: Child | Child[],
  act: () => void,
): HTMLButtonElement {
  const element = el("button", { type: "button", ...attributes }, content);
  element.addEventListener("click", act);
  return element;
}

export function figure(amount: number): string {
  return amount.toLocaleString("en");
}

export function counted(amount: number, noun: string): string {
  return `${figure(amount)} ${noun}${amount === 1 ? "" : "s"}`;
}

const PAGE_SIZE = 150;

/** Fills `parent` a page at a time, so that the document stays small. Gives the button that adds a page. */
export function paged<Item>(
  parent: HTMLElement,
  items: Item[],
  render: (item: Item, index: number) => Child | Child[],
  atLeast = 0,
): HTMLButtonElement {
  let shown = 0;
  const more = button({ class: "more" }, "", () => showUpTo(shown + PAGE_SIZE));
  const showUpTo = (end: number): void => {
    for (const item of items.slice(shown, end)) {
      for (const child of [render(item, shown++)].flat()) if (child) parent.append(child);
    }
    more.hidden = shown === items.length;
    more.textContent = `Show more (${figure(items.length - shown)} left)`;
  };
  showUpTo(Math.max(PAGE_SIZE, atLeast));
  return more;
}
