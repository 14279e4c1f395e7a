import { concatBytes } from '../bytes.ts';

const encoder = new TextEncoder();
const strictDecoder = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true });
const DIGITS = encoder.encode('0123456789abcdef');
// The format promises no encoding for most strings. Where one is not UTF-8, each byte from 0x80 up
// stands as a lone surrogate, which no real text holds, and so it can be written back.
const RAW_BYTE_BASE = 0xdc00;
const RAW_BYTE = /([\udc80-\udcff])/u;

export function textOf(bytes: Uint8Array): string {
  try {
    return strictDecoder.decode(bytes);
  } catch {
    const unitOf = (byte: number): number => (byte < 0x80 ? byte : RAW_BYTE_BASE + byte);
    return Array.from(bytes, (byte) => String.fromCharCode(unitOf(byte))).join('');
  }
}

/** Undefined for anything but a string that has bytes. */
export function bytesOfText(text: unknown): Uint8Array | undefined {
  if (typeof text !== 'string' || /[\ud800-\udc7f\udd00-\udfff]/u.test(text)) return undefined;
  const encode = (part: string, index: number): Uint8Array =>
    index % 2 === 0 ? encoder.encode(part) : Uint8Array.of(part.charCodeAt(0) - RAW_BYTE_BASE);
  return concatBytes(text.split(RAW_BYTE).map(encode));
}

export function hexOf(bytes: Uint8Array): string {
  const digits = new Uint8Array(bytes.length * 2);
  for (let i = 0; i < bytes.length; i++) {
    digits[2 * i] = DIGITS[bytes[i] >>> 4];
    digits[2 * i + 1] = DIGITS[bytes[i] & 15];
  }
  return strictDecoder.decode(digits);
}

/** Undefined for anything but pairs of hex digits, in either case. */
export function bytesOfHex(hex: unknown): Uint8Array | undefined {
  if (typeof hex !== 'string' || hex.length % 2 === 1 || /[^\da-f]/i.test(hex)) return undefined;
  const digit = (at: number): number => (hex.charCodeAt(at) & 15) + 9 * (hex.charCodeAt(at) >>> 6);
  const bytes = new Uint8Array(hex.length / 2);
  for (let i = 0; i < bytes.length; i++) bytes[i] = 16 * digit(2 * i) + digit(2 * i + 1);
  return bytes;
}
