interface Job {
  id: string;
  controller: AbortController;
  start(): void;
}

/** Runs one job at a time, in order. A job can be cancelled or moved to the front while it waits. */
export class Queue {
  private jobs: Job[] = [];

  get isEmpty(): boolean {
    return this.jobs.length === 0;
  }

  has(id: string): boolean {
    return this.jobs.some((job) => job.id === id);
  }

  /** `work` also runs when its job is cancelled while waiting: at once, with the signal already aborted. */
  async run<T>(id: string, work: (signal: AbortSignal) => Promise<T>): Promise<T> {
    const controller = new AbortController();
    await new Promise<void>((start) => {
      controller.signal.addEventListener('abort', () => start());
      if (this.jobs.push({ id, controller, start }) === 1) start();
    });
    try {
      return await work(controller.signal);
    } finally {
      this.jobs = this.jobs.filter((job) => job.controller !== controller);
      this.jobs[0]?.start();
    }
  }

  cancel(id: string): void {
    this.jobs.find((job) => job.id === id)?.controller.abort();
  }

  cancelAll(): void {
    for (const job of this.jobs) job.controller.abort();
  }

  /** Cancels the running job and lets this one go next. */
  jumpAhead(id: string): void {
    const [running, ...waiting] = this.jobs;
    const job = waiting.find((candidate) => candidate.id === id);
    if (!running || !job) return;
    this.jobs = [running, job, ...waiting.filter((other) => other !== job)];
    running.controller.abort();
  }
}
