import { compilePattern } from "../../input/pattern.js";
import { hasRawResponse } from "../../plan/suites/script.js";
import { caseName } from "../../plan/suites/scripted-case.js";
import type { Suite } from "../../plan/suites/suite-file.js";
import type { Waiver } from "../../recording/waiver.js";

/**
 * False for a waiver whose cases all break the protocol or a limit on purpose. No generated call does,
 * so the same value in one of those has another cause.
 */
export function isAboutOrdinaryCalls(suites: Suite[]): (waiver: Waiver) => boolean {
  const cases = suites.flatMap((suite) =>
    suite.definition.testCases.map((testCase) => {
      const { request, serverScript } = testCase;
      const { reliesOnMessageReceiveLimit, reliesOnTls } = suite.definition;
      const handMade =
        Boolean(request?.rawRequest ?? request?.clientScript ?? serverScript) || hasRawResponse(testCase);
      return { name: caseName(suite, testCase), ordinary: !handMade && !reliesOnMessageReceiveLimit && !reliesOnTls };
    }),
  );
  return (waiver) => {
    const patterns = waiver.case.map(compilePattern);
    const named = cases.filter(({ name }) => patterns.some((matches) => matches(name)));
    return named.length === 0 || named.some(({ ordinary }) => ordinary);
  };
}
