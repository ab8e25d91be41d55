// Users' handlers run in the process that judges them, and can end it.

/** Says who is calling `process.exit`, which has to be on the stack. */
export function earlyExitText(code: typeof process.exitCode): string {
  const frames = new Error().stack?.match(/^ +at .*$/gm) ?? [];
  const callers = frames.slice(frames.findIndex((frame) => /at (?:\w+\.)?exit /.test(frame)) + 1);
  const caller = callers.find((frame) => !/\bnode:/.test(frame) && /:\d+:\d+/.test(frame));
  return `there is no verdict: process.exit(${code ?? ""}) was called${caller ? ` ${caller.trim()}` : ""}`;
}

/** Until it is disposed of, the process cannot end with code 0. A test runner would take that for a pass. */
export function failOnExit(): Disposable {
  const listener = (code: number): void => {
    process.stderr.write(`rpc-parity: ${earlyExitText(code)}\n`);
    process.exitCode = code || 1;
  };
  process.on("exit", listener);
  return { [Symbol.dispose]: () => void process.off("exit", listener) };
}
