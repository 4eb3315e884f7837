/** Lets one piece of work run at a time: in this tab and, given a name, in every tab. Not re-entrant. */
export class Lock {
  private tail: Promise<unknown> = Promise.resolve();

  constructor(private readonly sharedName?: string) {}

  hold<T>(work: () => Promise<T>): Promise<T> {
    const { sharedName } = this;
    const result = this.tail.then(() => (sharedName ? navigator.locks.request(sharedName, work) : work()));
    this.tail = result.catch(() => {});
    return result;
  }
}
