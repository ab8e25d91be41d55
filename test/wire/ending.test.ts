import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { Code } from "../../runner/gen/connectrpc/conformance/v1/config_pb.js";
import { packBytes } from "../../runner/wire/any.js";
import * as connect from "../../runner/wire/protocols/connect/end-frame.js";
import { parseErrorBody } from "../../runner/wire/protocols/connect/status.js";
import * as grpc from "../../runner/wire/protocols/grpc/status.js";
import * as web from "../../runner/wire/protocols/grpc-web/end-frame.js";
import { bytes, parsed, SEEDED } from "./support.js";

const statuses = fc.record(
  {
    code: fc.integer({ min: 1, max: 16 }),
    message: fc.oneof(fc.string({ unit: "binary", maxLength: 8 }), fc.stringMatching(/^[ %+"\\4a1{}:]{0,8}$/)),
    details: fc.array(
      bytes(8).map((value) => packBytes("some.Detail", value)),
      { maxLength: 2 },
    ),
  },
  { noNullPrototype: true },
);
const metadata = fc
  .array(
    fc.tuple(
      fc.stringMatching(/^x[a-z._-]{0,4}$/),
      fc.array(fc.stringMatching(/^([!-~]([ -~]{0,4}[!-~])?)?$/), { minLength: 1, maxLength: 2 }),
    ),
    { maxLength: 3 },
  )
  .map((entries) => new Map(entries));
const endings = fc.record({ status: fc.option(statuses, { nil: undefined }), trailers: metadata });
const plain = (status) =>
  status && { ...status, details: status.details.map(({ typeUrl, value }) => [typeUrl, [...value]]) };

describe.each([
  ["Connect", connect],
  ["gRPC-Web", web],
])("the end frame of %s", (_, { encodeEndFrame, parseEndFrame }) => {
  it("reads back as it was written, with no complaint", async () => {
    await fc.assert(
      fc.property(endings, (ending) => {
        const { value, checks } = parsed((complain) => parseEndFrame(encodeEndFrame(ending), complain));
        expect(checks).toEqual([]);
        expect(plain(value.status)).toEqual(plain(ending.status));
        expect([...value.trailers].filter(([name]) => name.startsWith("x"))).toEqual([...ending.trailers]);
      }),
      SEEDED,
    );
  });

  it("draws a complaint when cut at any offset but the end of a line", async () => {
    await fc.assert(
      fc.property(endings, (ending) => {
        const frame = encodeEndFrame(ending);
        for (let at = 0; at < frame.length; at++) {
          const { checks } = parsed((complain) => parseEndFrame(frame.subarray(0, at), complain));
          expect(checks.length === 0).toBe(frame.toString("latin1", 0, at).endsWith("\r\n"));
        }
      }),
      SEEDED,
    );
  });

  it("never takes arbitrary bytes for a success", async () => {
    await fc.assert(
      fc.property(bytes(40), (data) => {
        expect(parsed((complain) => parseEndFrame(data, complain)).value.status).toBeDefined();
      }),
      { ...SEEDED, numRuns: 500 },
    );
  });
});

describe("the gRPC status", () => {
  const read = (message) =>
    parsed((complain) =>
      grpc.parseStatus(
        new Map([
          ["grpc-status", ["3"]],
          ["grpc-message", [message]],
        ]),
        complain,
      ),
    );

  it("escapes percent, outer spaces and all but printable ASCII", () => {
    const fields = grpc.encodeStatus({
      status: { code: 3, message: " a: 5%\n\u{1F600} ", details: [] },
      trailers: new Map(),
    });
    expect(fields.get("grpc-message")).toEqual(["%20a: 5%25%0A%F0%9F%98%80%20"]);
  });

  it("keeps a message with broken escapes", () => {
    expect(read("%c3%A9 100% %zz %4")).toMatchObject({
      value: { message: "é 100% %zz %4" },
      checks: ["grpc-message-encoding"],
    });
  });

  it("keeps its code when the message or the details are cut at any offset", async () => {
    await fc.assert(
      fc.property(statuses, (status) => {
        const fields = grpc.encodeStatus({ status, trailers: new Map() });
        for (const [name, [value]] of [...fields].slice(1)) {
          for (let at = 0; at < value.length; at++) {
            const cut = new Map([...fields, [name, [value.slice(0, at)]]]);
            const result = parsed((complain) => grpc.parseStatus(cut, complain));
            expect(result.value.code).toBe(status.code);
            if (name === "grpc-message")
              expect(result.checks.includes("grpc-message-encoding")).toBe(/%.?$/.test(value.slice(0, at)));
          }
        }
      }),
      SEEDED,
    );
  });
});

describe("the Connect error", () => {
  const read = (text) => parsed((complain) => parseErrorBody(Buffer.from(text), 503, complain));

  it("falls back on the HTTP status when cut at any offset", () => {
    const body = '{"code":"not_found","message":"gone"}';
    for (let at = 0; at < body.length; at++) expect(read(body.slice(0, at)).value.code).toBe(Code.UNAVAILABLE);
    expect(read(body).value.code).toBe(Code.NOT_FOUND);
  });

  it("finds a repeated key by its value, and only within one object", () => {
    expect(read('{"code":"unavailable","\\u0063ode" :"unavailable"}').checks).toEqual(["connect-json-duplicate-key"]);
    const details = '[{"type":"a","value":"","x":{"type":"}"}},{"type":"a","value":""}]';
    expect(read(`{"code":"unavailable","message":"\\"code\\":","details":${details}}`).checks).toEqual([
      "connect-detail-unknown-key",
    ]);
  });

  it.each(['{"name":"x"}', '{"@type":"type.googleapis.com/connectrpc.conformance.v1.Header","name":"x"}'])(
    "accepts the debug form %s",
    (debug) => {
      const detail = `{"type":"connectrpc.conformance.v1.Header","value":"CgF4","debug":${debug}}`;
      expect(read(`{"code":"unavailable","details":[${detail}]}`).checks).toEqual([]);
    },
  );
});
