/** Ctrl-C, a request to end, a terminal or console that was closed, and Ctrl-Break on Windows. */
export const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGBREAK'] as const;
