import { before, CLIENT, type Fault, inArea, onBothSides, SERVER, WIRE } from "./fault.js";

export const CONNECT: Fault[] = inArea("Connect", [
  {
    side: "client",
    name: "omits connect-protocol-version",
    patches: [[`${CLIENT}/plan.ts`, 'set(CONNECT_VERSION_HEADER, "1");', ";"]],
    finding: { case: "Basic/**", path: "wire.connect-version-missing" },
  },
  ...onBothSides({
    name: "refuses a content type with parameters",
    patches: [[`${WIRE}/protocols/dialect.ts`, "\\s*(?:;|$)/", "$/"]],
    finding: { case: "**/charset", path: "error" },
    features: "wide",
  }),
  {
    side: "server",
    name: "misreads - and _ in the base64 of a GET",
    patches: [
      before(
        `${WIRE}/protocols/connect/query.ts`,
        "return message === undefined",
        'if (message && isBase64Query(parameters)) return Buffer.from(message.replace(/[-_]/g, ""), "base64");',
      ),
    ],
    finding: { case: "GET Calls/url-unsafe-bytes", path: "error" },
  },
  {
    side: "server",
    name: "ignores the timeout of a GET",
    patches: [[`${SERVER}/request.ts`, "timeout: type &&", "timeout: query ? undefined : type &&"]],
    finding: { case: "GET Calls/timeout", path: "timeout" },
  },
  {
    side: "server",
    name: "serves GET on a method with side effects",
    patches: [[`${SERVER}/route.ts`, "query && allowsGet", "query"]],
    finding: { case: "GET Queries/method-with-side-effects", path: "error" },
  },
  {
    side: "server",
    name: "sends resource_exhausted with HTTP status 503",
    patches: [[`${WIRE}/protocols/connect/status.ts`, "403, 429,", "403, 503,"]],
    finding: { case: "**/resource-exhausted", path: "httpStatus" },
  },
  {
    side: "client",
    name: "uses the standard base64 alphabet in a GET",
    patches: [
      [
        `${WIRE}/protocols/connect/query.ts`,
        'message.toString("base64url")',
        'encodeURIComponent(message.toString("base64"))',
      ],
    ],
    finding: { case: "GET Calls/url-unsafe-bytes", path: "wire.connect-get-base64" },
  },
  {
    side: "client",
    name: "leaves + unescaped in the JSON of a GET",
    patches: [
      [
        `${WIRE}/protocols/connect/query.ts`,
        "encodeURIComponent(message.toString())",
        'encodeURIComponent(message.toString()).replaceAll("%2B", "+")',
      ],
    ],
    finding: { case: "GET Calls/**", path: "error" },
    features: "wide",
  },
  {
    side: "client",
    name: "maps HTTP status 429 to resource_exhausted",
    patches: [[`${WIRE}/status.ts`, "429: Code.UNAVAILABLE", "429: Code.RESOURCE_EXHAUSTED"]],
    finding: { case: "HTTP to RPC Code Mapping/**", path: "error.code" },
  },
]);
