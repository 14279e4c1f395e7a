import { RetickError } from '../errors.ts';

/** Bit offsets of a file this large still fit the 32 bits of a shift. */
export const MAX_DMO_BYTES = 64 * 1024 * 1024;

export function checkDmoSize(bytes: number): void {
  if (bytes > MAX_DMO_BYTES)
    throw new RetickError('limit', 'A .dmo file may take at most 64 MiB.', { limit: 'dmoBytes' });
}

/** Reads fields low bit first, at any bit. Reading past the end is an error, never a zero. */
export class BitReader {
  /** In bits from the start of the file, like `end`. */
  position = 0;
  end: number;
  /** What is being read and the bit at which it began, for messages. */
  subject = '';
  subjectAt = 0;
  /** What stops at `end`, for messages. */
  container = 'the file';
  streamAt = Number.POSITIVE_INFINITY;
  /** For each oddity, a message about the first place that has it. */
  readonly warnings = new Map<string, string>();
  private readonly source: Uint8Array;

  constructor(source: Uint8Array) {
    checkDmoSize(source.length);
    this.source = source;
    this.end = source.length * 8;
  }

  get remaining(): number {
    return this.end - this.position;
  }

  begin(subject: string): this {
    this.subject = subject;
    this.subjectAt = this.position;
    return this;
  }

  /** From 1 to 32 bits. */
  unsigned(width: number): number {
    if (width > 24) return this.unsigned(16) + this.unsigned(width - 16) * 0x10000;
    if (width > this.remaining) {
      throw this.fail(`${this.subject} is cut short, as ${this.container} ends${this.endsAt()}`);
    }
    const { source, position } = this;
    const last = (position + width - 1) >>> 3;
    let word = 0;
    for (let i = last; i >= position >>> 3; i--) word = (word << 8) | source[i];
    this.position += width;
    return (word >>> (position & 7)) & ((1 << width) - 1);
  }

  bytes(count: number): Uint8Array {
    this.expectBytes(count, `a length of ${count} bytes`);
    const shift = this.position & 7;
    const from = this.source.subarray(this.position >>> 3);
    this.position += count * 8;
    if (shift === 0) return from.subarray(0, count);
    const bytes = new Uint8Array(count);
    for (let i = 0; i < count; i++) bytes[i] = (from[i] | (from[i + 1] << 8)) >>> shift;
    return bytes;
  }

  /** Refuses a length or a count before anything is allocated for it. */
  expectBytes(least: number, claim: string): void {
    if (least * 8 <= this.remaining) return;
    const overrun = `runs past the end of ${this.container}${this.endsAt()}`;
    throw this.fail(
      `${this.subject} has ${claim}, which ${overrun}. The file is cut short, or that is too large`,
    );
  }

  fail(problem: string): RetickError {
    const message = `Bad .dmo file at ${this.place()}: ${problem}.`;
    return new RetickError('damaged', message, { offset: this.subjectAt >>> 3 });
  }

  warn(oddity: string): void {
    if (!this.warnings.has(oddity)) this.warnings.set(oddity, `At ${this.place()}: ${oddity}.`);
  }

  private place(): string {
    const bit = this.subjectAt - this.streamAt;
    return `byte offset ${this.subjectAt >>> 3}${bit >= 0 ? ` (bit ${bit} of the stream)` : ''}`;
  }

  private endsAt(): string {
    return ` at byte ${this.end >>> 3}`;
  }
}

/** The mirror of BitReader. */
export class BitWriter {
  private position = 0;
  private buffer = new Uint8Array(256);

  /** The low `width` bits of the value, from 1 to 32. */
  unsigned(width: number, value: number): void {
    this.reserve(width);
    for (let done = 0; done < width; ) {
      const shift = this.position & 7;
      const taken = Math.min(8 - shift, width - done);
      this.buffer[this.position >>> 3] |= ((value >>> done) & ((1 << taken) - 1)) << shift;
      this.position += taken;
      done += taken;
    }
  }

  bytes(bytes: Uint8Array): void {
    for (let i = 0; i < bytes.length; i++) this.unsigned(8, bytes[i]);
  }

  /** What has been written, padded with zero bits to a whole byte. */
  finish(): Uint8Array<ArrayBuffer> {
    return this.buffer.slice(0, Math.ceil(this.position / 8));
  }

  private reserve(bits: number): void {
    const needed = Math.ceil((this.position + bits) / 8);
    if (needed <= this.buffer.length) return;
    checkDmoSize(needed);
    const grown = new Uint8Array(Math.min(2 * needed, MAX_DMO_BYTES));
    grown.set(this.buffer);
    this.buffer = grown;
  }
}
