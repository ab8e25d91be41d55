// The imports between the project's own source files, those of types and those made on use included.
import { globSync, readFileSync } from "node:fs";
import { posix } from "node:path";

const SPECIFIER = /(?:\bfrom |\bimport[ (]\s*)"([^"]+)"/g;

/** By file: the files that it imports, and the packages and Node modules by their names. */
export function importGraph(pattern) {
  const files = globSync(pattern, { exclude: ["**/gen/**", "**/node_modules/**"] });
  return new Map(
    files.map((path) => {
      const file = path.replaceAll("\\", "/");
      const resolve = (name) =>
        name.startsWith(".") ? posix.join(posix.dirname(file), name).replace(/\.js$/, ".ts") : name;
      return [file, [...readFileSync(file, "utf8").matchAll(SPECIFIER)].map(([, name]) => resolve(name))];
    }),
  );
}

/** The same graph with each file replaced by the folder that it is directly in. */
export function byFolder(graph) {
  const folders = new Map();
  for (const [file, imports] of graph) {
    const own = posix.dirname(file);
    const others = imports.filter((each) => graph.has(each)).map((each) => posix.dirname(each));
    folders.set(
      own,
      [...new Set([...(folders.get(own) ?? []), ...others])].filter((each) => each !== own),
    );
  }
  return folders;
}

/** At least one circle from each group of nodes that has any, as `a -> b -> a`. */
export function circlesIn(graph) {
  const [circles, done] = [[], new Set()];
  const visit = (node, path) => {
    if (path.includes(node)) circles.push([...path.slice(path.indexOf(node)), node].join(" -> "));
    else if (!done.has(node)) for (const next of graph.get(node) ?? []) visit(next, [...path, node]);
    if (!path.includes(node)) done.add(node);
  };
  for (const node of graph.keys()) visit(node, []);
  return circles;
}
