import * as fc from "fast-check";
import { expect, it } from "vitest";
import * as connect from "../../runner/wire/protocols/connect/timeout.js";
import * as grpc from "../../runner/wire/protocols/grpc/timeout.js";
import { SEEDED } from "./support.js";

const timeouts = fc.oneof(fc.nat(5000), fc.integer({ min: 99_999_990, max: 100_000_010 }), fc.nat(2 ** 32 - 1));

it("reads every gRPC unit", () => {
  const values = ["2H", "2M", "2S", "2m", "2000u", "2000000n", "99999999H"];
  expect(values.map(grpc.parseTimeout)).toEqual([7_200_000, 120_000, 2000, 2, 2, 2, 99_999_999 * 3_600_000]);
});

it.each(["", "m", "5", "5s", "5ms", "-5m", "+5m", "5.0S", " 5m", "5 m", "100000000m", "1e3m"])(
  "refuses the gRPC timeout %j",
  (value) => {
    expect(grpc.parseTimeout(value)).toBeUndefined();
  },
);

it.each(["", "5m", "-5", "+5", "5.0", "0x10", "10000000000"])("refuses the Connect timeout %j", (value) => {
  expect(connect.parseTimeout(value)).toBeUndefined();
});

it("writes any timeout so that it reads back, never longer and at most a second shorter", async () => {
  await fc.assert(
    fc.property(timeouts, (ms) => {
      expect(connect.parseTimeout(connect.formatTimeout(ms))).toBe(ms);
      expect(grpc.parseTimeout(grpc.formatTimeout(ms))).toBe(ms < 100_000_000 ? ms : ms - (ms % 1000));
    }),
    SEEDED,
  );
});

it("refuses a gRPC timeout that is cut at any offset", async () => {
  await fc.assert(
    fc.property(timeouts, (ms) => {
      const value = grpc.formatTimeout(ms);
      for (let at = 0; at < value.length; at++) expect(grpc.parseTimeout(value.slice(0, at))).toBeUndefined();
    }),
    SEEDED,
  );
});
