// One check of a program against the stdio contract, in one role and on one transport.
import type { PlannedCall } from "../plan/runs/planned-call.js";
import type { Launch } from "../process/child.js";
import { ContractFault } from "./contract-fault.js";
import { Probe } from "./probe.js";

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

  async run(steps: (check: ContractCheck) => Promise<void>): Promise<this> {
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
