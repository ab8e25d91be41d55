/** Lets a limited number of tasks run at once for each key. The rest wait their turn. */
export class Slots {
  private readonly lines = new Map<string, { running: number; waiting: (() => void)[] }>();

  constructor(private readonly limit: number) {}

  async hold<Result>(key: string, task: () => Promise<Result>): Promise<Result> {
    const line = this.lines.getOrInsertComputed(key, () => ({ running: 0, waiting: [] }));
    if (line.running < this.limit) line.running++;
    else await new Promise<void>((resolve) => line.waiting.push(resolve));
    try {
      return await task();
    } finally {
      const next = line.waiting.shift();
      if (next) next();
      else line.running--;
    }
  }
}
