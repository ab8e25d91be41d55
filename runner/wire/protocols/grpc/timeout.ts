const MAX_VALUE = 99_999_999;
const NANOS_IN: Readonly<Record<string, number>> = { n: 1, u: 1e3, m: 1e6, S: 1e9, M: 60e9, H: 3600e9 };

/** Milliseconds, or undefined if the value is not a `grpc-timeout`. */
export function parseTimeout(value: string): number | undefined {
  const unit = NANOS_IN[value.slice(-1)];
  if (unit === undefined || !/^\d{1,8}.$/.test(value)) return undefined;
  const count = Number(value.slice(0, -1));
  return unit < 1e6 ? count / (1e6 / unit) : count * (unit / 1e6);
}

/** Uses the finest unit that fits in eight digits, rounding down so that the server never gets more time. */
export function formatTimeout(ms: number): string {
  if (ms <= MAX_VALUE) return `${ms}m`;
  return `${Math.min(Math.floor(ms / 1000), MAX_VALUE)}S`;
}
