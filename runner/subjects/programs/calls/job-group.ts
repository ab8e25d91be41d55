// Calls that are handed to a client together and waited for together.
import type { PlannedCall } from "../../../plan/runs/planned-call.js";
import type { Job, JobEnd } from "../../../session/scheduler/job.js";

/** What the jobs of a group have in common. */
interface JobHandler {
  followsHang(): boolean;
  nextAttempt(call: PlannedCall): ReturnType<Job["nextAttempt"]>;
  record(call: PlannedCall, end: JobEnd): Promise<void>;
}

export class JobGroup {
  readonly jobs: Job[];
  private readonly ending = Promise.withResolvers<void>();
  /** Settles once the end of every job is recorded. */
  readonly done: Promise<void> = this.ending.promise;
  private open: number;

  constructor(
    calls: PlannedCall[],
    readonly handler: JobHandler,
  ) {
    this.jobs = calls.map((call) => new CallJob(call, this));
    this.open = calls.length;
    if (calls.length === 0) this.ending.resolve();
  }

  has(job: Job): boolean {
    return job instanceof CallJob && job.group === this;
  }

  end(call: PlannedCall, how: JobEnd): void {
    // Later, since recording a hang may withdraw other jobs, and the dispatcher is in the middle of its own accounts.
    Promise.resolve()
      .then(() => this.handler.record(call, how))
      .then(() => --this.open === 0 && this.ending.resolve(), this.ending.reject);
  }
}

/** A plan may have a million of these, so one holds no closure and no promise. */
class CallJob implements Job {
  readonly scriptedMs: number;

  constructor(
    private readonly call: PlannedCall,
    readonly group: JobGroup,
  ) {
    this.scriptedMs = call.case.scriptedMs;
  }

  followsHang(): boolean {
    return this.group.handler.followsHang();
  }

  nextAttempt(): ReturnType<Job["nextAttempt"]> {
    return this.group.handler.nextAttempt(this.call);
  }

  end(how: JobEnd): void {
    this.group.end(this.call, how);
  }
}
