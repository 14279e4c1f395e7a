// The names of the global functions that rewritten code calls. It may run where retick is absent,
// so it cannot import them.

/** Stands in for `**`. */
export const POWER_GLOBAL = '__retickPow';
/** Called with 1 before a game's module code runs, and with -1 after it. */
export const MODULE_GLOBAL = '__retickModule';
