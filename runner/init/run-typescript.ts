// `node run-typescript.js FILE` runs a TypeScript program with this package's own tsx, wherever npm has put that.
import { pathToFileURL } from "node:url";

/** Named in a variable, since tsx has no types for this entry and must not be bundled. */
const TYPESCRIPT_LOADER = "tsx";

const [file = ""] = process.argv.splice(2, 1);
await import(TYPESCRIPT_LOADER);
await import(pathToFileURL(file).href);
