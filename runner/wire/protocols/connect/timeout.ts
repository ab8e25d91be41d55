/** Milliseconds, or undefined if the value is not a `connect-timeout-ms`. */
export function parseTimeout(value: string): number | undefined {
  return /^\d{1,10}$/.test(value) ? Number(value) : undefined;
}

export function formatTimeout(ms: number): string {
  return String(ms);
}
