// Imported before retick, to keep the engine's own functions.
const math = Object.fromEntries(Object.getOwnPropertyNames(Math).map((key) => [key, Math[key]]));
export const natives = {
  math,
  sort: Array.prototype.sort,
  toString: Number.prototype.toString,
  Date,
  earlyFormats: [new Intl.NumberFormat('de'), new Intl.NumberFormat('en')],
};
globalThis.natives = natives;
