// The names of the global functions that rewritten code calls. It may run where retick is absent,
// so it cannot import them.

/** Stands in for `**`. */
export const POWER_GLOBAL = '__retickPow';
/** Called with a name and true before a game's module is evaluated, and with false after. */
export const MODULE_GLOBAL = '__retickModule';
