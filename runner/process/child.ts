// The one owner of a child process: it drains stderr, bounds every wait, and can say how the process ended.
import type { Readable, Writable } from "node:stream";
import { execa } from "execa";
import { quote } from "../input/input-error.js";
import { HAS_SIGNALS, signalTree } from "./kill.js";
import { LogTail } from "./log-tail.js";
import { markedEnvironment, noteEnded, noteStarted } from "./process-registry.js";
import { within } from "./wait.js";

export interface Launch {
  /** Begins each message about the process, as in `server connect-go`. */
  label: string;
  command: string[];
  cwd?: string;
  /** Added to the runner's own environment. An undefined value removes a variable. */
  env?: Record<string, string | undefined>;
}

export interface Exit {
  /** Completes a sentence that begins with the label, as in `exited with code 3`. */
  description: string;
  /** With code 0, or by obeying the request to stop. */
  clean: boolean;
}

const STOP_GRACE_MS = 5000;
/** After a process ends, what it wrote last may still be in the pipes, which a grandchild can hold open for ever. */
const DRAIN_MS = 1000;
/** How a shell or a JVM reports that SIGTERM ended it. */
const TERMINATED_CODE = 143;

export class Child {
  readonly stdin: Writable;
  readonly stdout: Readable;
  readonly stderr: Readable;
  /** Settles once the process has ended and its output has been read. */
  readonly exited: Promise<Exit>;
  private readonly pid: number | undefined;
  private running = true;
  private askedToStop = false;
  private readonly tail = new LogTail();

  constructor(readonly launch: Launch) {
    const [file = "", ...words] = launch.command;
    const subprocess = execa(file, words, {
      cwd: launch.cwd,
      env: { ...launch.env, ...markedEnvironment },
      buffer: false,
      reject: false,
      cleanup: false,
      // Its own process group, so that one signal reaches its children too.
      detached: HAS_SIGNALS,
    });
    ({ stdin: this.stdin, stdout: this.stdout, stderr: this.stderr, pid: this.pid } = subprocess);
    // A process that has closed its stdin is reported by how it ends.
    this.stdin.on("error", () => {});
    this.keepTailOf(this.stderr);
    const { pid } = this;
    if (pid === undefined) {
      this.running = false;
      this.exited = subprocess.then(({ code, originalMessage }) => ({
        description: `could not be started: ${code === "ENOENT" ? `there is no command ${JSON.stringify(file)}` : originalMessage}`,
        clean: false,
      }));
      return;
    }
    noteStarted(pid);
    this.exited = new Promise((resolve) => {
      subprocess.nodeChildProcess.once("exit", async (code, signal) => {
        this.running = false;
        signalTree(pid, "SIGKILL");
        noteEnded(pid);
        await within(DRAIN_MS, subprocess);
        const obeyed = this.askedToStop && (signal === "SIGTERM" || code === TERMINATED_CODE || !HAS_SIGNALS);
        resolve({
          description: signal ? `was ended by ${signal}` : `exited with code ${code}`,
          clean: code === 0 || obeyed,
        });
      });
    });
  }

  get isRunning(): boolean {
    return this.running;
  }

  /** The last line of its stderr, as a clause. */
  get lastLog(): string | undefined {
    const line = this.tail.lines.at(-1)?.trim();
    return line ? `${this.launch.label} last logged ${quote(line)}` : undefined;
  }

  /** For a process whose stdout is a log too. */
  keepStdoutInTail(): void {
    this.keepTailOf(this.stdout);
  }

  /** Says who did what, with the end of the process's stderr. */
  report(what: string): string {
    const { lines } = this.tail;
    const tail = lines.length === 0 ? [] : ["The end of its stderr:", ...lines.map((line) => `  ${line}`)];
    return [`${this.launch.label} ${what}`, ...tail].join("\n");
  }

  /** Asks the process to stop, and kills it if it has not within the grace period. */
  async stop(): Promise<Exit> {
    this.askedToStop = true;
    this.signal("SIGTERM");
    const exit = await within(STOP_GRACE_MS, this.exited);
    if (exit) return exit;
    await this.kill();
    return { description: `ignored SIGTERM for ${STOP_GRACE_MS / 1000} s and was killed`, clean: false };
  }

  async kill(): Promise<void> {
    this.signal("SIGKILL");
    await this.exited;
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.kill();
  }

  private keepTailOf(stream: Readable): void {
    stream.setEncoding("utf8").on("data", (text: string) => this.tail.add(text));
  }

  private signal(signal: "SIGTERM" | "SIGKILL"): void {
    if (this.running && this.pid !== undefined) signalTree(this.pid, signal);
  }
}
