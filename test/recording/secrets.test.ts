import * as fc from "fast-check";
import { expect, test } from "vitest";
import { Secrets } from "../../runner/recording/secrets.js";

function knowing(...values) {
  const secrets = new Secrets();
  for (const value of values) secrets.add(value);
  return secrets;
}

const base64 = (text) => Buffer.from(text).toString("base64");

test("returns its input untouched while it knows no secret", () => {
  const json = { a: ["b"] };
  expect(knowing("", " ").redact(json)).toBe(json);
});

test("labels equal secrets equally and different ones differently, in strings and keys", () => {
  const json = { "k-first-secret": ["a first-secret, first-secret", "second-secret", 3, null] };
  expect(knowing("first-secret", "second-secret", "first-secret").redact(json)).toEqual({
    "k-<secret 1>": ["a <secret 1>, <secret 1>", "<secret 2>", 3, null],
  });
});

test("finds a secret in base64 at any alignment", async () => {
  const secret = fc.stringMatching(/^[!-~]{8,40}$/);
  await fc.assert(
    fc.property(fc.string(), secret, fc.string(), fc.constantFrom("base64", "base64url"), (a, value, b, encoding) => {
      const redacted = knowing(value).redact(Buffer.from(a + value + b).toString(encoding));
      expect(redacted).toContain("<secret 1>");
      expect(redacted.replaceAll("<secret 1>", "").length).toBeLessThanOrEqual(((a + b).length * 4) / 3 + 6);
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
  expect(knowing("pä ss/w+rd=100%").redact(`a%20${form}%21`)).toBe("a%20<secret 1>%21");
});

test("leaves no part of secrets that overlap", () => {
  expect(knowing("aaaabbbbcc", "bbbbccdddd").redact("aaaabbbbccdddd")).toBe("<secret 1><secret 2>");
});

test("replaces a short secret only as a word, and spares the format's fields and earlier labels", () => {
  const secrets = knowing("invalid", "error", "secret");
  const once = secrets.redact({ error: { code: "invalid_argument", message: "token invalid" } });
  expect(once).toEqual({ error: { code: "invalid_argument", message: "token <secret 1>" } });
  expect(secrets.redact(once)).toEqual(once);
});

test("learns credentials from every shape of metadata, and their parts", () => {
  const observation = {
    calls: [
      {
        method: "a.B/C",
        headers: [["Set-Cookie", ["sid=cookie-value; Path=/somewhere"]]],
        messages: [{ echoed: [{ name: "X-Api-Key", value: ["key-value"] }] }],
        trailers: [["x-plain", ["not-a-credential"]]],
        journal: { headers: [["authorization", ["Bearer token-value", `Basic ${base64("me:pass-value")}`]]] },
        error: { message: "cookie-value key-value token-value pass-value span-value /somewhere" },
      },
    ],
    telemetry: { spans: [{ attributes: { "rpc.request.metadata.x-auth-token": ["span-value"] } }] },
  };
  const secrets = new Secrets();
  secrets.learn(observation);
  const [call] = secrets.redact(observation).calls;
  expect(call.error.message).toMatch(/^(<secret \d+> ){5}\/somewhere$/);
  expect(call.trailers).toEqual([["x-plain", ["not-a-credential"]]]);
});
