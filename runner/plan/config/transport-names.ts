import * as z from "zod";
import { TRANSPORTS } from "../../contract/transports.js";
import { quote } from "../../input/input-error.js";
import { didYouMeanOrList, spelledAs } from "../../input/suggest.js";

/** A built-in transport may be written in any letter case. */
export function transportName(written: string): string {
  return spelledAs(written.trim(), TRANSPORTS);
}

export const transportsSchema = z.array(z.string().transform(transportName)).min(1);

export function noSuchTransport(name: string, known: readonly string[]): string {
  return `there is no transport ${quote(name)}.${didYouMeanOrList(name, known, "The transports are")}`;
}
