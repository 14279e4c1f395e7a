// Which textures a draw reads. Engines leave old ones bound, so the program's samplers must decide.

import { replace } from '../../sources/globals/replace.ts';
import { type Anything, eachMember } from '../runtime/patch.ts';
import { CONTEXTS_GL } from './calls.ts';
import { interceptAll } from './intercept.ts';
import { type TickRange, union } from './surface.ts';
import type { WebglState } from './webgl-state.ts';

/** Emscripten passes its whole heap, and no driver has more texture units than this. */
const MAX_SAMPLERS = 256;

type Program = {
  /** The integer uniforms that have been set, by name, each as an array. */
  integers: Map<string, number[]>;
  samplers?: { units: number[]; count: number }[];
};

const programs = new WeakMap<object, Program>();
const locations = new WeakMap<object, { values: number[]; start: number }>();

export function followSamplers(): void {
  interceptAll({ [CONTEXTS_GL]: 'linkProgram' }, (_gl, [program]) => {
    programs.delete(program);
  });
  eachMember({ [CONTEXTS_GL]: 'getUniformLocation' }, (holder, key) => {
    replace(holder, key, (native) => {
      return function (...args) {
        const location = native.apply(this, args);
        if (location) locations.set(location, uniformNamed(args[0], String(args[1])));
        return location;
      };
    });
  });
  interceptAll({ [CONTEXTS_GL]: 'uniform1i' }, (_gl, [location, value]) => {
    const uniform = locations.get(location);
    if (uniform) uniform.values[uniform.start] = Number(value);
  });
  interceptAll({ [CONTEXTS_GL]: 'uniform1iv' }, (_gl, [location, list, offset = 0, length]) => {
    const uniform = locations.get(location);
    const count = Math.min(length || list?.length - offset, MAX_SAMPLERS);
    for (let i = 0; uniform && i < count; i++) uniform.values[uniform.start + i] = list[offset + i];
  });
}

/** What the textures lack that the present program samples. */
export function sampledLack(state: WebglState): TickRange | undefined {
  if (!state.hasPaintedTextures || !state.program) return undefined;
  const program = programOf(state.program);
  program.samplers ??= samplersOf(state, state.program);
  let lacks: TickRange | undefined;
  for (const { units, count } of program.samplers) {
    for (let i = 0; i < count; i++) {
      // A sampler that was never set reads the first unit.
      for (const texture of state.units[units[i] ?? 0]?.values() ?? []) {
        lacks = union(lacks, texture?.lacks);
      }
    }
  }
  return lacks;
}

function programOf(program: object): Program {
  const known = programs.get(program) ?? { integers: new Map() };
  programs.set(program, known);
  return known;
}

function uniformNamed(program: object, name: string): { values: number[]; start: number } {
  const [, base = name, index = 0] = /^(.*)\[(\d+)\]$/.exec(name) ?? [];
  const { integers } = programOf(program);
  const values = integers.get(base) ?? [];
  integers.set(base, values);
  return { values, start: Number(index) };
}

function samplersOf(state: WebglState, program: object): NonNullable<Program['samplers']> {
  const { gl } = state;
  const types = Object.keys(Object.getPrototypeOf(gl))
    .filter((name) => /SAMPLER_(2D|3D|CUBE)/.test(name))
    .map((name) => gl[name]);
  const length = state.call('getProgramParameter', program, gl.ACTIVE_UNIFORMS) ?? 0;
  return Array.from({ length }, (_, i): Anything => state.call('getActiveUniform', program, i))
    .filter((uniform) => types.includes(uniform?.type))
    .map(({ name, size }) => ({ units: uniformNamed(program, name).values, count: size }));
}
