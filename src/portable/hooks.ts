/** The global function that lowered code calls in place of `**`. */
export const POWER_GLOBAL = '__retickPow';
