// The names of the global functions that rewritten code calls. It may run where retick is absent,
// so it cannot import them.

/** Stands in for `**`. */
export const POWER_GLOBAL = '__retickPow';
/** Called with a name and true before a game's module is evaluated, and with false after. */
export const MODULE_GLOBAL = '__retickModule';
/** Gets the value of each write, and its key and its holder where the code shows them. */
export const WRITE_HOOK = '__retickWrote';
/** Gets a getter for each variable that a query names, before the line that it asks about. */
export const LINE_HOOK = '__retickLine';
