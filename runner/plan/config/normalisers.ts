// Where the normalisers at the top of the config apply.
import type { UserNormaliser } from "../../recording/records.js";
import type { Project } from "./project-config.js";

/** The other kinds are about a service's own messages or its telemetry. */
function appliesToCalls(normaliser: UserNormaliser): boolean {
  return "header" in normaliser || "text" in normaliser;
}

export function callNormalisers({ config }: Project): UserNormaliser[] {
  return config.normalisers.filter(appliesToCalls);
}

/** Refuses one that nothing in the project could be affected by. */
export function checkNormalisers({ config, file }: Project): void {
  const services = Object.values(config.services);
  for (const [index, normaliser] of config.normalisers.entries()) {
    if (appliesToCalls(normaliser)) continue;
    const kind = Object.keys(normaliser).find((key) => key !== "reason");
    const needsTelemetry = kind === "attribute" || kind === "label" || kind === "metric";
    if (services.some(({ telemetry }) => telemetry || !needsTelemetry)) continue;
    const scope = needsTelemetry ? "a service with `telemetry: true`" : "a service's scenarios";
    throw file.errorAt(
      ["normalisers", index],
      `\`${kind}\` applies only to ${scope}, and the config has none. Clients and servers take \`header\` and \`text\`.`,
    );
  }
}
