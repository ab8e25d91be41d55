import * as fc from "fast-check";
import { expect, test } from "vitest";
import { Secrets } from "../../runner/recording/secrets/secrets.js";
import { UserData } from "../../runner/recording/secrets/user-data.js";

const LABEL = /<secret \d+>/g;
const SPAN = { name: "s", kind: "server", events: [], status: { code: "ok", message: "" }, parent: null };

function knowing(...values) {
  const secrets = new Secrets();
  for (const value of values) secrets.add(value);
  return secrets;
}

const base64 = (text) => Buffer.from(text).toString("base64");

const hide = (secrets, json) => new UserData(secrets.hiding).json(json, []);

test("labels equal secrets equally and different ones differently, in strings, keys and numbers", () => {
  const json = { "k-first-secret": ["a first-secret, first-secret", "second-secret", 3, 42, null] };
  expect(hide(knowing("first-secret", "second-secret", "first-secret", "042"), json)).toEqual({
    "k-<secret 1>": ["a <secret 1>, <secret 1>", "<secret 2>", 3, "<secret 4>", null],
  });
});

test("finds a secret in base64 at any alignment", async () => {
  const secret = fc.stringMatching(/^[!-~]{8,40}$/);
  await fc.assert(
    fc.property(fc.string(), secret, fc.string(), fc.constantFrom("base64", "base64url"), (a, value, b, encoding) => {
      const redacted = knowing(value).hideInText(Buffer.from(a + value + b).toString(encoding));
      expect(redacted).toMatch(LABEL);
      expect(redacted.replaceAll(LABEL, "").length).toBeLessThanOrEqual(((a + b).length * 4) / 3 + 6);
    }),
    { seed: 1 },
  );
});

test.each([
  encodeURIComponent("pä ss/w+rd=100%"),
  encodeURI("pä ss/w+rd=100%"),
  encodeURIComponent("pä ss/w+rd=100%").toLowerCase(),
  "p%C3%A4+ss%2Fw%2Brd%3D100%25",
  encodeURIComponent(base64("pä ss/w+rd=100%")),
])("finds the percent form %s", (form) => {
  expect(knowing("pä ss/w+rd=100%").hideInText(`a%20${form}%21`)).toMatch(/^a%20<secret \d>(%3D%3D)?%21$/);
});

test("leaves no part of secrets that overlap", () => {
  expect(knowing("aaaabbbbcc", "bbbbccdddd").hideInText("aaaabbbbccdddd")).toBe("<secret 3>");
});

test("replaces a short secret only as a word, and spares the names of fields", () => {
  const secrets = knowing("valid", "password");
  secrets.spareFieldName("password");
  expect(hide(secrets, { password: "invalid or valid" })).toEqual({ password: "invalid or <secret 1>" });
});

test("no two texts are hidden alike", async () => {
  const piece = fc.constantFrom(
    "a-secret-1",
    "secret-1-b",
    base64("a-secret-1"),
    "a%2Dsecret-1",
    "<secret 1>",
    "<secret 3>",
    "x",
    " ",
  );
  const text = fc.array(piece, { maxLength: 4 }).map((pieces) => pieces.join(""));
  await fc.assert(
    fc.property(text, text, (one, other) => {
      const secrets = knowing("a-secret-1", "secret-1-b", "x");
      expect(hide(secrets, one) === hide(secrets, other)).toBe(one === other);
    }),
    { seed: 1, numRuns: 2000 },
  );
});

test.each(["nextPageToken", "tokenType", "passwordPolicy", "key", "idempotencyKey", "author", "compass"])(
  "the field %s holds no credential",
  (name) => {
    const secrets = new Secrets();
    secrets.learnMessage({ [name]: "long-enough-value" });
    expect(secrets.count).toBe(0);
  },
);

test("learns credentials from every shape of metadata, and their parts", () => {
  const observation = {
    calls: [
      {
        method: "a.B/C",
        headers: [["Set-Cookie", ["sid=cookie-value; Path=/somewhere"]]],
        messages: [{ echoed: [{ name: "X-Api-Key", value: ["key-value"] }] }],
        trailers: [["x-plain", ["not-a-credential"]]],
        journal: {
          ran: true,
          requests: [],
          headers: [["authorization", ["Bearer token-value", `Basic ${base64("me:pass-value")}`]]],
        },
        error: {
          code: "ok",
          message: "cookie-value key-value token-value pass-value span-value url-value /somewhere",
          details: [],
        },
      },
    ],
    result: "https://example.com/file?X-Amz-Signature=url-value",
    telemetry: {
      spans: [{ ...SPAN, attributes: { "rpc.request.metadata.x-auth-token": ["span-value"] } }],
      metrics: [],
    },
  };
  const secrets = new Secrets();
  secrets.learnFrom({ kind: "observed", observation }, false);
  const [call] = new UserData(secrets.hiding).observation(observation).calls;
  expect(call.error.message).toMatch(/^(<secret \d+> ){6}\/somewhere$/);
  expect(call.trailers).toEqual([["x-plain", ["not-a-credential"]]]);
});
