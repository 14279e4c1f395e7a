import type { InputEvent } from '../../sources/input.ts';
import type { TimeZone } from '../../sources/zone.ts';

export type ScriptEvent = { tick: number; event: InputEvent };

/** Input to play without a person. A script may also fix how the run starts. */
export type Script = {
  /** In order of their ticks, from 1 up. They may be read from the file as they are needed. */
  events: Iterable<ScriptEvent>;
  /** How long it runs unless the command says. */
  ticks: number;
  seed?: number;
  startTime?: number;
  zone?: TimeZone;
  markers?: { tick: number; name: string }[];
  /** What the user should be told, such as what was skipped. */
  notes?: string[];
};
