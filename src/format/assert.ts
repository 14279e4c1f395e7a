/** For what retick's own code makes sure of, whatever the game or the file does. */
export function assert(holds: unknown, invariant: string): asserts holds {
  if (!holds) throw new Error(`This is a bug in retick. It expected that ${invariant}.`);
}

/** The value, which `invariant` says is there. */
export function defined<Value>(value: Value | null | undefined, invariant: string): Value {
  assert(value !== undefined && value !== null, invariant);
  return value;
}
