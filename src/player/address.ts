// What the player's address says: which recording, how it is run, and the tick.

const WHOLE_NUMBER = /^(\d+|\d{1,3}([,._'\s]\d{3})+)$/;

/** The recording that this page has shown last, so that Back can be told from a changed tick. */
let shownId: string | undefined;

function parameters(): URLSearchParams {
  return new URLSearchParams(location.search);
}

export function isRerun(): boolean {
  return parameters().has('rerun');
}

export function isDebugged(): boolean {
  return parameters().has('debug');
}

export function isFilmed(): boolean {
  return parameters().has('camera');
}

export function linkedId(): string | undefined {
  return parameters().get('recording') ?? undefined;
}

/** As the player shows it, or as a person would type it. */
export function parseTick(text: string): number | undefined {
  const digits = text.replace(/^\s*tick/i, '').trim();
  return WHOLE_NUMBER.test(digits) ? Number(digits.replace(/\D/g, '')) : undefined;
}

export function linkedTickText(): string | undefined {
  return new URLSearchParams(location.hash.slice(1).toLowerCase()).get('tick') ?? undefined;
}

type Address = { id?: string; rerun?: boolean; tick?: number };

export function setAddress(
  { id, rerun, tick }: Address,
  how: 'push' | 'replace' = 'replace',
): void {
  const search = parameters();
  if (id === undefined) search.delete('recording');
  else search.set('recording', id);
  search.delete('rerun');
  if (rerun) search.set('rerun', '');
  const url = new URL(location.href);
  url.search = String(search).replace(/=(?=&|$)/g, '');
  url.hash = tick === undefined ? '' : `tick=${tick}`;
  history[`${how}State`](null, '', url);
  shownId = id;
}

/** Back and Forward then lead to the recording that was shown at that address. */
export function followHistory(): void {
  shownId = linkedId();
  addEventListener('popstate', () => linkedId() !== shownId && location.reload());
}
