import { createRequire } from "node:module";

export interface Sdk {
  api: typeof import("@opentelemetry/api");
  core: typeof import("@opentelemetry/core");
  context: typeof import("@opentelemetry/context-async-hooks");
  traces: typeof import("@opentelemetry/sdk-trace");
  metrics: typeof import("@opentelemetry/sdk-metrics");
}

const PACKAGES: Record<keyof Sdk, string> = {
  api: "@opentelemetry/api",
  core: "@opentelemetry/core",
  context: "@opentelemetry/context-async-hooks",
  traces: "@opentelemetry/sdk-trace",
  metrics: "@opentelemetry/sdk-metrics",
};

const INSTALL = `npm install --save-dev ${Object.values(PACKAGES).join(" ")}`;

/**
 * The user's own OpenTelemetry packages, never a bundled copy. They are loaded synchronously, so that one import line
 * can install the providers before the next one creates its instruments.
 */
export function loadSdk(): Sdk {
  const load = createRequire(import.meta.url);
  const entries = Object.entries(PACKAGES).map(([key, name]) => {
    try {
      return [key, load(name)];
    } catch (cause) {
      if ((cause as NodeJS.ErrnoException).code !== "MODULE_NOT_FOUND") throw cause;
      throw new Error(`comparing telemetry needs ${name}. Install it with:\n  ${INSTALL}`, { cause });
    }
  });
  return Object.fromEntries(entries);
}
