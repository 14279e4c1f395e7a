// Adapters are bundled with the game, so this file imports nothing.

/** Under this, an adapter's game says why it has no portable snapshots. */
export const WHY_NOT_PORTABLE: unique symbol = Symbol.for('retick.whyNotPortable');
