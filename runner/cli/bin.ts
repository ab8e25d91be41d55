#!/usr/bin/env node
// npm only warns of an old Node, on which the command would fail obscurely or judge wrongly.
import satisfies from "semver/functions/satisfies.js";
import manifest from "../../package.json" with { type: "json" };

if (satisfies(process.versions.node, manifest.engines.node, { includePrerelease: true })) {
  await import("./main.js");
} else {
  process.stderr.write(`rpc-parity needs Node ${manifest.engines.node}, and this is Node ${process.versions.node}.\n`);
  process.exitCode = 2;
}
