// Plants one fault of each area in a real program, and runs the command on it with its default rules.
import { expect, test } from "vitest";
import { FAULTS } from "./faults/index.js";
import { scoreNamedCases } from "./score-faults.js";

// `caught` means that the run is red, with a failure in the case and at the path that the fault names.
// `warned` means that a warning is there.
const SAMPLE = [
  ["server", "reads minutes as milliseconds", "caught"],
  ["client", "cancels with INTERNAL_ERROR", "warned"],
  ["server", "takes one byte more than its limit", "caught"],
  ["client", "cuts a gRPC-Web trailer at its second colon", "caught"],
  ["server", "leaves % unescaped", "caught"],
  ["client", "drops a detail of no bytes", "caught"],
  ["client", "takes a missing grpc-status for success", "caught"],
  ["client", "loses replies past the 128th", "caught"],
  ["server", "answers an unknown encoding with internal", "warned"],
  ["server", "misreads - and _ in the base64 of a GET", "caught"],
  ["server", "accepts any client certificate", "caught"],
  ["client", "maps REFUSED_STREAM to internal", "caught"],
  ["client", "drops an empty text trailer on gRPC-Web alone", "caught"],
].map(([side, name, outcome]) => ({ ...FAULTS.find((each) => each.side === side && each.name === name), outcome }));

test("the sample has a fault of every area in which a case shows them", () => {
  expect(SAMPLE.map(({ area }) => area)).toEqual([
    ...new Set(FAULTS.filter(({ finding }) => finding.case).map(({ area }) => area)),
  ]);
});

test.each(SAMPLE)("$finding.path names a $side that $name", async ({ outcome, ...fault }) => {
  expect(await scoreNamedCases(fault)).toMatchObject({ outcome });
  // Otherwise the finding might be there whatever is planted.
  expect(await scoreNamedCases({ ...fault, patches: [] })).toMatchObject({ outcome: "missed", pointers: [] });
});
