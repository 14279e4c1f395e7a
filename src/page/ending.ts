import type { FileReader } from '../format/file-reader.ts';
import { printable } from '../format/text.ts';
import type { Verdict } from '../run/verdict.ts';
import { realTimeout } from './natives.ts';
import { warningsIn } from './schema.ts';

/** Why a replay cannot go on. */
export type Stop = {
  status: Verdict['status'];
  tick: number;
  message: string;
  stack?: string;
};

type Crash = { tick: number; message: string; stack: string };

/** The browser tells of a rejection some time after the task that caused it. */
const REJECTION_WAIT_MS = 100;

/**
 * Decides what a replay that reached its end amounts to. A page lives on after an uncaught error or
 * a missing script, so these count against it only if no play followed.
 */
export class Ending {
  private readonly reader: FileReader;
  private failedScripts: string[] | undefined;
  private missingScript: string | undefined;
  private played = false;
  private crash: Crash | undefined;
  private rejection: Omit<Crash, 'tick'> | undefined;

  constructor(reader: FileReader) {
    this.reader = reader;
  }

  notePlay(): void {
    this.played = true;
    this.crash = undefined;
  }

  noteCrash(tick: number, message: string, stack: string): void {
    this.crash = { tick, message, stack };
  }

  noteRejection(message: string, stack: string): void {
    this.rejection = { message, stack };
  }

  async expectRejection(tick: number): Promise<void> {
    if (!this.rejection) await new Promise((resolve) => realTimeout(resolve, REJECTION_WAIT_MS));
    if (this.rejection) this.crash = { tick, ...this.rejection };
    this.rejection = undefined;
  }

  failedWhenRecorded(script: string): boolean {
    this.missingScript ??= script;
    this.failedScripts ??= warningsIn(this.reader)
      .filter(({ topic }) => topic === 'script')
      .map(({ subject }) => subject);
    return this.failedScripts.includes(script);
  }

  stop(): Stop {
    const { complete, lastTick: tick } = this.reader;
    if (this.missingScript && !this.played) {
      const script = printable(this.missingScript);
      return {
        status: 'error',
        tick: 0,
        message: `The script ${script} did not load, and the page never played.`,
      };
    }
    if (this.crash) {
      return {
        ...this.crash,
        status: 'crashed',
        message: `The game threw, as when recorded: ${this.crash.message}`,
      };
    }
    if (complete) return { status: 'match', tick, message: '' };
    const message = `The file was cut short. Its last whole tick is ${tick}, and it is exact up to there.`;
    return { status: 'incomplete', tick, message };
  }
}
