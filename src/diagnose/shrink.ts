/**
 * Drops ever smaller runs of parts, from the end, for as long as the rest still pass.
 * One always stays.
 */
export async function shrink<Part>(
  parts: Part[],
  passes: (some: Part[]) => Promise<boolean>,
): Promise<Part[]> {
  let kept = parts;
  for (let size = Math.ceil(kept.length / 2); kept.length > 1; size = Math.ceil(size / 2)) {
    for (let end = kept.length; end > 0; end -= size) {
      const rest = kept.toSpliced(Math.max(0, end - size), Math.min(size, end));
      if (rest.length > 0 && (await passes(rest))) kept = rest;
    }
    if (size === 1) break;
  }
  return kept;
}
