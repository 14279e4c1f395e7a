/** Each list in a summary stops here, whatever the file holds. */
export const MAX_LISTED = 10_000;
