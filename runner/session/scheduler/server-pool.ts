// Servers that are left running between batches, so that a later batch need not start its own.

/** A batch's right to one server process. */
export interface Lease<Server> {
  /** One that an earlier batch with the same key left running. */
  kept?: Server;
  /** Ends the right, and leaves `reusable` running. */
  release(reusable?: Server): void;
}

type Stop<Server> = (server: Server) => Promise<void>;

export class ServerPool<Server> {
  /** Oldest first. */
  private readonly idle = new Map<string, Server>();
  private inUse = 0;

  constructor(
    private readonly limit: number,
    private readonly isRunning: (server: Server) => boolean,
  ) {}

  has(key: string): boolean {
    return this.idle.has(key);
  }

  /** Stops an idle server if a new one would take the number alive past the limit. */
  async lease(key: string, stop: Stop<Server>): Promise<Lease<Server>> {
    this.inUse++;
    const own = this.take(key);
    const kept = own && this.isRunning(own) ? own : undefined;
    const [oldest] = this.idle.keys();
    const isFull = this.inUse + this.idle.size > this.limit;
    // One that has died is stopped too, which reports its failure and leaves its place to the new one.
    if (own && !kept) await stop(own);
    if (!own && isFull && oldest !== undefined) await stop(this.take(oldest) as Server);
    const release = (reusable?: Server): void => {
      this.inUse--;
      if (reusable) this.idle.set(key, reusable);
    };
    return { kept, release };
  }

  /** Gives up all the idle ones, for the caller to stop. */
  drain(): Server[] {
    return [...this.idle.keys()].flatMap((key) => this.take(key) ?? []);
  }

  private take(key: string): Server | undefined {
    const server = this.idle.get(key);
    this.idle.delete(key);
    return server;
  }
}
