// Labels are counted, never hashed: a hash of a weak secret gives it away.

export const SECRET_LABEL: RegExp = /<secret \d+>/g;

/** Equal texts get one label and different texts different ones, so a difference between secrets is still found. */
export class SecretLabels {
  private readonly labels = new Map<string | number, string>();

  of(hidden: string | number): string {
    return this.labels.getOrInsert(hidden, `<secret ${this.labels.size + 1}>`);
  }
}
