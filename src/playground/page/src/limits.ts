// The limits of the page. `docs/playground.md` lists them for users.

/** The bytes of a file that is opened, and of the program in a link. */
export const MAX_FILE_SIZE = 2 << 20;

/** How long one request to a worker may take. */
export const PATIENCE_SECONDS = 20;

/** How many entries of one table or scope are shown. */
export const MAX_SHOWN_ENTRIES = 200;
