// Keeps the source in the shape that docs/contributing.md describes.
import { readdirSync, readFileSync } from "node:fs";
import { posix } from "node:path";
import { buildSync } from "esbuild";
import { expect, test } from "vitest";
import { byFolder, circlesIn, importGraph } from "./support/imports.js";

const MOST_FILES_IN_A_FOLDER = 15;

const graph = importGraph("{runner,client-under-test,server-under-test}/**/*.ts");
const edges = [...graph].flatMap(([file, imports]) => imports.map((imported) => ({ file, imported })));
/** The folders of runner/ in the order of the page's table, which is the one list of them. */
const layers = [...readFileSync("docs/contributing.md", "utf8").matchAll(/^\| `runner\/(\w+)\/` \|/gm)].map(
  ([, name]) => name,
);

const foldersIn = (path) =>
  readdirSync(path, { withFileTypes: true }).flatMap((entry) => (entry.isDirectory() ? [entry.name] : []));
const layerOf = (file) => layers.indexOf(/^runner\/(\w+)\//.exec(file)?.[1]);
const importsFrom = (files, forbidden) =>
  edges
    .filter(({ file, imported }) => files.test(file) && forbidden(imported, file))
    .map(({ file, imported }) => `${file} imports ${imported}`);

test("the page lists every folder of runner/, and the tests are in folders of the same names", () => {
  expect(layers.toSorted()).toEqual(foldersIn("runner"));
  const others = foldersIn("test").filter((name) => !layers.includes(name));
  expect(others).toEqual(["detection", "docs", "fixtures", "package", "support"]);
});

test("imports point down that list, and never to an implementation", () => {
  expect(edges.length).toBeGreaterThan(1000);
  const pointsUp = (imported, file) => imported.startsWith("runner/") && layerOf(imported) < layerOf(file);
  expect(importsFrom(/^runner\//, pointsUp)).toEqual([]);
  expect(importsFrom(/^runner\//, (imported) => imported.includes("-under-test/"))).toEqual([]);
});

test("no file or folder imports itself by way of others", () => {
  expect(circlesIn(graph)).toEqual([]);
  expect(circlesIn(byFolder(graph))).toEqual([]);
});

test("a circle is found between files, and between folders whose files have none", () => {
  const files = new Map(Object.entries({ "a/1": ["a/b/1"], "a/b/1": ["a/2"], "a/2": [], x: ["y"], y: ["x"] }));
  expect(circlesIn(files)).toEqual(["x -> y -> x"]);
  expect(circlesIn(byFolder(files))).toEqual(["a -> a/b -> a"]);
});

test("a folder has subfolders before it gets crowded", () => {
  const files = [...graph.keys()].filter((file) => file.startsWith("runner/"));
  const crowded = [...Map.groupBy(files, posix.dirname)].filter(([, own]) => own.length > MOST_FILES_IN_A_FOLDER);
  expect(crowded.map(([folder]) => folder)).toEqual([]);
});

test("the planner, the judge, the protocols and the scheduler touch no process, socket or clock", () => {
  const pure = /^runner\/(?:plan|judge|wire|session\/scheduler)\//;
  const outside = /^(?:execa|node:(?:child_process|net|tls|https?|http2|timers|os)\b|runner\/process\/(?!recipe))/;
  expect(importsFrom(pure, (imported) => outside.test(imported))).toEqual([]);
  const clock = /\b(?:performance\.now|Date\.now|new Date|setTimeout|setInterval|setImmediate)\(/;
  expect([...graph.keys()].filter((file) => pure.test(file) && clock.test(readFileSync(file, "utf8")))).toEqual([]);
});

test("the reference sides share no RPC code with what they test", () => {
  expect(importsFrom(/^runner\/(?:reference|wire)\//, (imported) => /^@(?:connectrpc|grpc)\//.test(imported))).toEqual(
    [],
  );
});

test("the library holds no planner, scheduler or child-process code", () => {
  const entryPoints = ["testing", "vitest", "parity"].map((name) => `runner/library/${name}.ts`);
  const options = { bundle: true, packages: "external", platform: "node", format: "esm", write: false, metafile: true };
  const inputs = Object.keys(buildSync({ ...options, entryPoints, outdir: "unwritten" }).metafile.inputs);
  expect(inputs).toContain("runner/session/session.ts");
  const heavy = /^runner\/(?:plan|peer|subjects\/programs|session\/scheduler|process\/(?!wait|early-exit))/;
  expect(inputs.filter((file) => heavy.test(file))).toEqual([]);
});
