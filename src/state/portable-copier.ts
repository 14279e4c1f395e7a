import { RetickError } from '../format/errors.ts';
import { printable, typeName } from '../format/text.ts';
import { codeName } from './code.ts';
import type { ConstantParts } from './constant-parts.ts';
import { Copier, isFrozenLeaf, type ObjectLayout, type StateCopy } from './copier.ts';
import { frozenOutsideTicks } from './hidden-links.ts';
import {
  BY_REFERENCE,
  type Family,
  Kind,
  type StateType,
  type StateTypes,
  VIEWS,
} from './kinds.ts';
import type { VisitedObject } from './visits.ts';
import { pathInside } from './walker.ts';

// Copies a state for another process, where only data and the classes that the game
// names mean the same.

/** What both processes know by name or by number. */
export type SharedCode = {
  types: StateTypes;
  /** The module's frozen objects that the state held after `setup`, in the order of the walk. */
  setupConstants: readonly object[];
};

/** One thing that a copy keeps, as plain data. */
export type PortablePart =
  | [form: 'value', value: string | bigint | ArrayBuffer]
  | [form: 'symbol', key: string]
  | [form: 'setup', index: number]
  | [form: 'static', type: string, key: string]
  | [form: 'layout', layout: PortableLayout];

export type PortableLayout = {
  kind: Kind;
  /** Its name in `types`. */
  type?: string;
  /** Or the name of a built-in class. An object with no prototype has neither. */
  builtIn?: string;
  view: number;
  keys?: string[];
  properties?: [writable: boolean, enumerable: boolean][];
};

export type PortableCopy = Pick<StateCopy, 'packed' | 'cells'> & { parts: PortablePart[] };

export const BUILT_INS = [
  Object,
  Array,
  Map,
  Set,
  Date,
  RegExp,
  ArrayBuffer,
  Error,
  TypeError,
  RangeError,
  SyntaxError,
  ...VIEWS,
];

/** Copies a list of roots, whose names an error's path begins with. */
export function portableCopy(
  roots: Record<string, unknown>,
  shared: SharedCode,
  constants: ConstantParts | undefined,
): PortableCopy {
  const copier = new PortableCopier(Object.keys(roots), shared, constants);
  const { packed, cells, kept } = copier.copy(Object.values(roots));
  return { packed, cells, parts: kept.map((each) => copier.partOf(each)) };
}

class PortableCopier extends Copier {
  private readonly rootNames: string[];
  private readonly declaredConstant: ConstantParts | undefined;
  private readonly known = new Map<unknown, PortablePart>();
  private readonly typeNames = new Map<unknown, string>();

  constructor(
    rootNames: string[],
    { types, setupConstants }: SharedCode,
    constants: ConstantParts | undefined,
  ) {
    super(types);
    this.rootNames = rootNames;
    this.declaredConstant = constants;
    for (const [index, object] of setupConstants.entries())
      this.known.set(object, ['setup', index]);
    for (const [name, type] of Object.entries(types)) {
      this.typeNames.set(type.class.prototype, name);
      for (const [key, member] of staticMembersOf(type.class))
        this.known.set(member, ['static', name, key]);
    }
  }

  override pathOf(visited: VisitedObject): string {
    return this.named(super.pathOf(visited));
  }

  override putLeaf(value: unknown, cell: number): void {
    const isCode =
      typeof value === 'function' ||
      (typeof value === 'symbol' && Symbol.keyFor(value) === undefined);
    if (isCode) {
      const holder = this.met[this.current];
      const path = this.named(pathInside(holder, this.pathOf(holder), value));
      throw cannotTravel(
        path,
        `is a ${typeof value}`,
        'Keep a name or a number there, and look it up',
      );
    }
    super.putLeaf(value, cell);
  }

  partOf(kept: unknown): PortablePart {
    if (typeof kept === 'symbol') return ['symbol', String(Symbol.keyFor(kept))];
    if (typeof kept !== 'object' || kept instanceof ArrayBuffer) return ['value', kept as string];
    const known = this.known.get(kept);
    if (known) return known;
    const { family, shape, properties } = kept as ObjectLayout;
    return [
      'layout',
      {
        kind: family.kind,
        type: family.custom?.name ?? this.typeNames.get(family.prototype),
        builtIn: builtInNameOf(family.prototype),
        view: family.view,
        keys: shape && [...shape.keys],
        properties: properties?.map(({ descriptor }) => [
          descriptor.writable === true,
          descriptor.enumerable === true,
        ]),
      },
    ];
  }

  protected override classify(visited: VisitedObject): Family {
    const { object } = visited;
    const family = super.classify(visited);
    const { kind, prototype, unseen } = family;
    if (kind === Kind.custom || this.known.has(object)) return family;
    if (kind === Kind.proxy || kind === Kind.opaque || unseen) {
      const what =
        kind === Kind.proxy ? 'Proxy' : BY_REFERENCE in object ? 'ctx' : typeName(object);
      throw cannotTravel(
        this.pathOf(visited),
        `is a ${what}`,
        'Keep it out of the state, or give its class a `types` entry that saves it',
      );
    }
    if (prototype === null || builtInNameOf(prototype) || this.typeNames.has(prototype))
      return family;
    const name = codeName(prototype) || 'Name';
    throw cannotTravel(
      this.pathOf(visited),
      `is of the class ${name}`,
      `Name that in the game, with types: { ${name}: { class: ${name} } }`,
    );
  }

  /** A copy of a module's constant would not be equal to the other process's own. */
  protected override isKeptByReference(visited: VisitedObject, family: Family): boolean {
    const { object } = visited;
    if (this.known.has(object)) return true;
    const isModuleConstant = frozenOutsideTicks.has(object) && isFrozenLeaf(object, family);
    if (!isModuleConstant || this.declaredConstant?.digestOf(object)) return false;
    throw cannotTravel(
      this.pathOf(visited),
      "is one of the module's frozen objects",
      'Keep a name or a number there, or make it a static field of a class in `types`',
    );
  }

  private named(path: string): string {
    return path.replace(/^state\[(\d)]/, (_, index) => this.rootNames[index]);
  }
}

/** An enum's members, such as `Mode.walking`. */
export function staticMembersOf(owner: StateType['class']): [key: string, member: object][] {
  return Object.entries(Object.getOwnPropertyDescriptors(owner)).flatMap(
    ([key, { value, enumerable }]) =>
      enumerable && typeof value === 'object' && value !== null && Object.isFrozen(value)
        ? [[key, value]]
        : [],
  );
}

function builtInNameOf(prototype: object | null): string | undefined {
  return BUILT_INS.find((each) => each.prototype === prototype)?.name;
}

function cannotTravel(path: string, what: string, remedy: string): RetickError {
  return new RetickError(
    'state',
    `${printable(path, 400)} ${what}, which a snapshot cannot take elsewhere. ${remedy}.`,
    { path },
  );
}
