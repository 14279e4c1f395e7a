import { partitionPoint } from '../../../format/binary-search.ts';
import { inDependency, type SourceLocation } from '../../../format/source-location.ts';
import { parseStack } from '../../../format/stack.ts';
import type { BundleEnvironment } from '../../../run/bundled.ts';
import type { Build } from '../../../run/game.ts';
import type { SourceReader } from '../../diagnosis.ts';
import { instrument } from '../instrument/instrument.ts';
import type { Instrumented } from '../instrument/sites.ts';

/** One build of a game, as the host hands it over. */
type GameBuild = Pick<Build, 'files' | 'lowered'> & {
  /** The source of a `BundledGame`. */
  code: string;
  environment: BundleEnvironment;
  /** False where the logic is in another language, so that `code` is only its interpreter. */
  traceable: boolean;
  /** Keys of `local` that such logic names, since it gets a copy whose reads cannot be watched. */
  localKeys: readonly string[];
  /** Evaluates an expression as a script with this name. */
  evaluate(code: string, scriptName: string): unknown;
  /** From a position in `code`, with lines from 1 and columns from 0, to the user's source. */
  locationAt(line: number, column: number): SourceLocation | undefined;
  /** What the user's source calls the variable at that position, which a bundler may rename. */
  nameAt(line: number, column: number): string | undefined;
  /** For a line that the interpreter names, by a path from the game's folder. */
  inProject(line: SourceLocation): SourceLocation;
  embeddedSource: SourceReader;
  locate(error: unknown, scriptName: string): SourceLocation | undefined;
};

export const SCRIPT_NAME = 'retick-diagnosed-game.js';

/** The build under examination: its instrumented form, and the way back to the user's lines. */
export class DebugBuild {
  readonly build: GameBuild;
  private readonly lineStarts = [0];
  private traced: Instrumented | undefined;

  constructor(build: GameBuild) {
    this.build = build;
    for (const { index } of build.code.matchAll(/\n/g)) this.lineStarts.push(index + 1);
  }

  get instrumented(): Instrumented {
    this.traced ??= instrument(this.build.code);
    return this.traced;
  }

  locationAt(offset: number): SourceLocation | undefined {
    return this.build.locationAt(...this.positionOf(offset));
  }

  /** Given the source of one of the build's functions. */
  isFromDependency(source: string): boolean {
    const offset = this.build.code.indexOf(source);
    const location = offset < 0 ? undefined : this.locationAt(offset);
    return location !== undefined && inDependency(location);
  }

  /** The user's name for a variable of the bundle. */
  readonly nameOf = (name: string): string => {
    // The bundler calls a default export after its file, and numbers names that clash.
    const unnamed = /^(.+)_default\d*$/.exec(name);
    if (unnamed) return unnamed[1];
    const layout = this.instrumented.layouts.find(({ names }) => names.includes(name));
    if (!layout || !/\d$/.test(name)) return name;
    const offset = layout.offsets[layout.names.indexOf(name)];
    return this.build.nameAt(...this.positionOf(offset)) ?? name;
  };

  /** Innermost first. Instrumenting keeps lines but not columns, so each is a statement's start. */
  framesIn(stack: string | undefined): SourceLocation[] {
    return parseStack(stack).flatMap(({ file, line }) => {
      if (file !== SCRIPT_NAME) return [];
      const start = this.lineStarts[line - 1];
      const indent = this.build.code.slice(start, start + 200).search(/\S/);
      return this.build.locationAt(line, indent) ?? [];
    });
  }

  private positionOf(offset: number): [line: number, column: number] {
    const line = partitionPoint(
      this.lineStarts.length,
      (index) => this.lineStarts[index] <= offset,
    );
    return [line, offset - this.lineStarts[line - 1]];
  }
}
