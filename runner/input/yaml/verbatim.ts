import { z } from "zod";

/** The message by which `parseChecked` knows to supply a scalar's source text. */
export const VERBATIM = "expected text";

/** Text, also where YAML reads a number or a boolean: `3.10` and `007` stay those characters. */
export const verbatim = z.string({ error: VERBATIM }).meta({ type: ["string", "number", "boolean"] });
