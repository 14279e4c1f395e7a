import { RetickError } from '../format/errors.ts';
import { show } from '../format/text.ts';
import { INTERPRETER } from '../query/interpreter.ts';
import type { Game } from '../run/game.ts';
import { WHY_NOT_PORTABLE } from '../run/why-not-portable.ts';
import { checkCompat } from './compat.ts';
import { explain } from './explain.ts';
import { LuaInterpreter } from './interpreter.ts';
import { plainPath, sourcesOf } from './sources.ts';
import { LuaState, type Program, type Saved } from './state.ts';
import { compileLua } from './wasm.ts';

const NO_SNAPSHOTS =
  "A Lua game's state is the raw memory of its VM, with its closures and coroutines. That cannot be checked when it " +
  'comes from elsewhere, so it has no portable snapshots. To join late, replay run.bytes().';

/** The source of a Lua game, and what a JavaScript game has as fields. */
export type LuaGameOptions = Pick<
  Game,
  'name' | 'version' | 'ticksPerSecond' | 'screen' | 'sounds'
> & {
  /** The file that defines `setup` and `update`, such as `main.lua`. */
  entry: string;
  /** Lua source by its path, such as `lib/grid.lua` for `require("lib.grid")`. */
  files: Readonly<Record<string, string | Uint8Array>>;
  /** Adds the library functions of an older Lua, such as `math.pow`, `setfenv` or `bit`. */
  compat?: '5.1' | '5.2' | 'luajit';
};

/** A run's `state`. The values themselves are inside the Lua VM. */
export interface LuaGameState {
  /** A copy of what `setup` returned, as it is now, converted as a result is. */
  read(): unknown;
}

/** Makes a module game of Lua 5.4 source. Each run of it gets a VM of its own. */
export function luaGame(options: LuaGameOptions): Game<LuaGameState> {
  const { name, version, ticksPerSecond, screen, sounds, entry, files } = options ?? {};
  if (typeof entry !== 'string' || typeof files !== 'object' || files === null) {
    const example = "luaGame({ entry: 'main.lua', files: { 'main.lua': source } })";
    throw new RetickError('usage', `luaGame() needs \`entry\` and \`files\`, as in ${example}.`, {
      argument: 'options',
    });
  }
  const sources = sourcesOf(files);
  if (!sources.has(plainPath(entry))) {
    const names = show([...sources.keys()]);
    throw new RetickError('usage', `The entry ${show(entry)} is not among the files ${names}.`, {
      argument: 'entry',
    });
  }
  const compat = checkCompat(options.compat);
  const inspector = new LuaInterpreter();
  const prepare = async (): Promise<Program> => {
    const program = {
      module: await compileLua(),
      sources,
      entry: plainPath(entry),
      compat,
      inspector,
    };
    LuaState.check(program);
    return program;
  };
  let prepared: Promise<Program> | undefined;

  const game: Game<LuaState, Program> = {
    name,
    version,
    ticksPerSecond,
    screen,
    sounds,
    load: () => (prepared ??= prepare()),
    setup: (context, program) => LuaState.setup(program, context),
    update: (state, context) => state.update(context),
    draw: (state, view) => state.draw(view),
    result: (state) => state.result(),
    types: {
      Lua: {
        class: LuaState,
        save: (state: LuaState) => state.save(),
        restore: (saved: Saved) => LuaState.restore(saved),
        describe: (state: LuaState) => state.describe(),
        explain: (state: LuaState) => explain(state.describe()),
        dispose: (state: LuaState) => state.dispose(),
      },
    },
  };
  return Object.assign(game, { [INTERPRETER]: inspector, [WHY_NOT_PORTABLE]: NO_SNAPSHOTS });
}
