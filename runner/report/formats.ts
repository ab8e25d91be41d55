// The files that a report can be written as. A row here gives every command its flag.
import type { Report } from "./common/report.js";

export interface Format {
  flag: string;
  help: string;
  /** Loaded on use. The text comes in pieces, since a report can be longer than a string may be. */
  load(): Promise<(report: Report) => Iterable<string>>;
}

/** Each key is its flag in camel case, which is where Commander puts the value. */
export const FORMATS = {
  reportJson: {
    flag: "--report-json",
    help: "write every verdict and finding as JSON",
    load: async () => (await import("./json.js")).jsonReport,
  },
  junit: { flag: "--junit", help: "write JUnit XML", load: async () => (await import("./junit.js")).junitReport },
  html: {
    flag: "--html",
    help: "write a page to explore, which works offline",
    load: async () => (await import("./html/html.js")).htmlReport,
  },
  markdown: {
    flag: "--markdown",
    help: "write the scorecard and the findings as Markdown",
    load: async () => (await import("./markdown/markdown.js")).markdownReport,
  },
} satisfies Record<string, Format>;

export type OutputFlags = Partial<Record<keyof typeof FORMATS, string>>;
