// Which values are credentials, going by their names. The words are those that the log scrubbers of Sentry, Django and
// Rails look for. Only the end of a name counts, since `tokenType` and `passwordPolicy` describe a secret and hold none.

/** However short its value is. */
const PASSWORD = "passw(?:or)?d|passphrase|passcode|pwd|secret";
const PASSWORD_WORD = "pass|pin|otp|totp|cvv|cvc";
const TOKEN = "token|credentials?|authorization|cookie|jwt|bearer|signature|sess(?:ion)?_?id|[cx]srf|hmac";
const TOKEN_WORD = "o?auth|authentication|assertion|session|sid|sig";
const KINDS_OF_KEY = "api|access|secret|private|auth|app|client|master|admin|session|signing|encryption|licen[cs]e";

const ending = (anywhere: string, asAWord: string): RegExp => new RegExp(`(?:${anywhere}|(?:^|_)(?:${asAWord}))$`);
const IS_PASSWORD = ending(PASSWORD, PASSWORD_WORD);
const IS_TOKEN = ending(`${TOKEN}|(?:${KINDS_OF_KEY})_?key`, TOKEN_WORD);
/** These say where a caller is in a list, or which request or shard is meant. */
const IS_BOOKMARK = /(?:page|next|continuation|resume|sync|idempotency|partition|routing|cache|shard)_?(?:token|key)$/;
const NAME_END = `(?:${PASSWORD}|${PASSWORD_WORD}|${TOKEN}|${TOKEN_WORD}|key)(?:-bin)?`.replaceAll("_", "[-_]");
const MAY_NAME_ONE = new RegExp(`${NAME_END}[":=]|://`, "i");

/** In a message, a shorter `token` or `session` is likelier to be a word or a count than a credential. */
const SHORTEST_TOKEN = 8;
const SHORTEST_PASSWORD = 4;
/** A shorter value, such as `1` or `dark`, is hidden together with its name and nowhere else. */
const SHORTEST_PARAMETER = 6;
const SCHEME = /^(basic|bearer|digest|negotiate|ntlm|oauth|dpop|token|key|api-?key|jwt|aws4-[\w-]+) +(?=\S)/i;

/** False if no name in this JSON text can be a credential's, which is far quicker to tell than walking the value. */
export function mayHoldCredentials(jsonText: string): boolean {
  return MAY_NAME_ONE.test(jsonText);
}

/** The secrets in a header's value. Each is a part that a server may repeat by itself. */
export function credentialsInHeader(name: string, value: string): string[] {
  const words = wordsOf(name).replace(/_bin$/, "");
  const isKey = /(?:^|_)key$/.test(words);
  if (IS_BOOKMARK.test(words) || !(isKey || IS_PASSWORD.test(words) || IS_TOKEN.test(words))) return [];
  if (words.endsWith("set_cookie")) return value.split(/, *(?=[^ ;,=]+=)/).flatMap((each) => cookiesIn(each, 1));
  if (words.endsWith("cookie")) return cookiesIn(value);
  // Any hop may join repeated headers with commas, or drop the padding of base64, and has to get the same labels.
  return value.split(",").flatMap((part) => partsOf(part.trim().replace(/(?<=\w{2})={1,2}$/, "")));
}

/** The secrets in a field of a message, an attribute of a span, or an environment variable. */
export function credentialsInField(name: string, value: string): string[] {
  const header = /\b(?:header|metadata)\.(.+)$/.exec(name)?.[1];
  if (header !== undefined) return credentialsInHeader(header, value);
  const words = wordsOf(name);
  if (IS_PASSWORD.test(words)) return value.length >= SHORTEST_PASSWORD ? [value] : [];
  if (!IS_TOKEN.test(words) || IS_BOOKMARK.test(words) || value.length < SHORTEST_TOKEN) return [];
  return /(?:authorization|cookie)$/.test(words) ? credentialsInHeader(name, value) : [value];
}

/** The password of a URL, and the parameters that sign it. */
export function credentialsInUrl(text: string): string[] {
  const url = /^[a-z][a-z\d+]*:\/\//i.test(text) ? URL.parse(text) : null;
  if (!url) return [];
  return [url.password, ...[...url.searchParams].flatMap(([name, value]) => credentialsInField(name, value))];
}

function wordsOf(name: string): string {
  return name
    .replace(/([a-z\d])([A-Z])/g, "$1_$2")
    .replace(/[^a-z\d]+/gi, "_")
    .toLowerCase();
}

function cookiesIn(value: string, most?: number): string[] {
  return value.split(";", most).map((pair) => {
    const own = pair.slice(pair.indexOf("=") + 1).replaceAll('"', "");
    return own.length >= SHORTEST_PARAMETER ? own : pair;
  });
}

function partsOf(value: string): string[] {
  const [lead = "", scheme = ""] = SCHEME.exec(value) ?? [];
  const credential = value.slice(lead.length);
  if (scheme.toLowerCase() === "basic") {
    const userAndPassword = Buffer.from(credential, "base64").toString();
    return [credential, userAndPassword.slice(userAndPassword.indexOf(":") + 1)];
  }
  const afterName = /^[\w-]+[ =]"?([^"]+)"?$/.exec(credential)?.[1] ?? "";
  return afterName.length >= SHORTEST_PARAMETER ? [credential, afterName] : [credential];
}
