/** Runs work in the order in which it was given, and no more than `capacity` of it at a time. */
export class Semaphore {
  private free: number;
  private readonly waiting: { weight: number; start(): void }[] = [];

  constructor(capacity: number) {
    this.free = capacity;
  }

  /** The weight must be at most the capacity. */
  async run<Result>(work: () => Promise<Result>, weight = 1): Promise<Result> {
    await new Promise<void>((start) => {
      this.waiting.push({ weight, start });
      this.admit();
    });
    try {
      return await work();
    } finally {
      this.free += weight;
      this.admit();
    }
  }

  private admit(): void {
    while (this.waiting.length > 0 && this.waiting[0].weight <= this.free) {
      const [{ weight, start }] = this.waiting.splice(0, 1);
      this.free -= weight;
      start();
    }
  }
}
