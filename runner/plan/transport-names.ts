import { quote } from "../input/input-error.js";
import { didYouMean } from "../input/suggest.js";

export function noSuchTransport(name: string, known: readonly string[]): string {
  return `there is no transport ${quote(name)}.${didYouMean(name, known) || ` The transports are: ${known.join(", ")}.`}`;
}
