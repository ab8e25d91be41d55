// One walk of a program through the contract, in one role and on one transport.

import type { PlannedCall } from "../plan/runs/planned-call.js";
import type { Launch } from "../process/child.js";
import { Probe } from "./probe.js";

/** What the program got wrong, and what its author can try. It ends the check. */
export class ContractFault extends Error {
  constructor(
    what: string,
    readonly advice: string,
    /** A program that does not speak the transport would do the same. */
    readonly mayBeTransport = false,
  ) {
    super(what);
  }
}

export class ContractCheck {
  /** The steps that held, each as a sentence about the program. */
  readonly passed: string[] = [];
  fault: ContractFault | undefined;
  /** The program has said something that only one in this role would. */
  recognised = false;
  private readonly children = new AsyncDisposableStack();

  /** `call` is a plain unary call, and `limitMs` bounds each wait. */
  constructor(
    readonly program: Launch,
    readonly reference: Launch,
    readonly call: PlannedCall,
    readonly limitMs: number,
  ) {}

  get limitText(): string {
    return `${this.limitMs / 1000} s`;
  }

  start(launch: Launch): Probe {
    const probe = new Probe(launch);
    this.children.use(probe.child);
    return probe;
  }

  async walk(steps: (check: ContractCheck) => Promise<void>): Promise<this> {
    await using _children = this.children;
    try {
      await steps(this);
    } catch (error) {
      if (!(error instanceof ContractFault)) throw error;
      this.fault = error;
    }
    return this;
  }
}
