// What the reader has chosen. It lives in the address, so that every view can be linked to.
import type { PageCase, PageCoordinates, PageModel, Result } from "./model.js";

const KEYS = ["view", "finding", "q", "implementation", "transport", "outcome", "by"] as const;

/** An empty string is the default. */
export type State = Record<(typeof KEYS)[number], string>;

export function currentState(): State {
  const given = new URLSearchParams(location.hash.slice(1));
  return Object.fromEntries(KEYS.map((key) => [key, given.get(key) ?? ""])) as State;
}

export function address(state: Partial<State>): string {
  return `#${new URLSearchParams(Object.entries(state).filter(([, value]) => value !== ""))}`;
}

export function implementationsAt(at: PageCoordinates): string[] {
  return (["client", "server", "side"] as const).flatMap((role) => (at[role] ? [`${role} ${at[role]}`] : []));
}

/** Every word of the search has to occur. */
export function searcher({ q }: State): (text: string) => boolean {
  const words = q.toLowerCase().split(/\s+/);
  return (text) => {
    const lower = text.toLowerCase();
    return words.every((word) => lower.includes(word));
  };
}

export interface Run {
  at: PageCoordinates;
  result: Result;
}

/** Gives the runs of a case that the implementation and transport filters let through. */
export function runSelector({ coordinates, results }: PageModel, state: State): (testCase: PageCase) => Run[] {
  const wanted = coordinates.map(
    (at) =>
      (state.transport === "" || at.transport === state.transport) &&
      (state.implementation === "" || implementationsAt(at).includes(state.implementation)),
  );
  return ({ runs }) => {
    const selected: Run[] = [];
    for (let index = 0; index < runs.length; index += 2) {
      const [atIndex = 0, resultIndex = 0] = [runs[index], runs[index + 1]];
      const [at, result] = [coordinates[atIndex], results[resultIndex]];
      if (wanted[atIndex] && at && result) selected.push({ at, result });
    }
    return selected;
  };
}
