/** Throws unless the values are equal. Numbers may differ by 0.01, and `actual` may have further properties. */
export function expect(what: string, actual: unknown, expected: unknown): void {
  if (typeof expected === 'object' && expected !== null && typeof actual === 'object' && actual !== null) {
    for (const key of Object.getOwnPropertyNames(expected)) {
      expect(`${what}.${key}`, Reflect.get(actual, key), Reflect.get(expected, key));
    }
  } else if (typeof expected === 'number' ? !(Math.abs(Number(actual) - expected) <= 0.01) : actual !== expected) {
    throw new Error(`${what} is ${String(actual)}, not ${String(expected)}`);
  }
}

export function expectPositive(values: Record<string, number>): void {
  for (const [what, value] of Object.entries(values)) {
    expect(`${what} > 0`, value > 0, true);
  }
}
