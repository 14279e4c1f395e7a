// All that touches matter-js, which is used as it comes.
import Matter from 'matter-js';

const { Bodies, Body, Common, Composite, Engine } = Matter;

export const WIDTH = 800;
export const HEIGHT = 600;
export const BASKET = { left: 560, right: 720 };

const STEP_MS = 1000 / 60;
const MILL_TURN = 0.025;
const BLAST_REACH = 90;
const MAX_SHAPES = 40;

export class Scene {
  readonly #engine: Matter.Engine;

  constructor(engine: Matter.Engine) {
    this.#engine = engine;
  }

  static build(): Scene {
    const fixed = (label: string, angle = 0) => ({ isStatic: true, label, angle });
    const engine = Engine.create();
    const pegs = Array.from({ length: 11 }, (_, i) =>
      Bodies.polygon(100 + 60 * i, 110 + 70 * (i % 2), 8, 9, fixed('peg')),
    );
    Composite.add(engine.world, [
      Bodies.rectangle(400, 420, 220, 16, fixed('mill')),
      Bodies.rectangle(170, 270, 330, 14, fixed('ramp', 0.3)),
      Bodies.rectangle(630, 270, 330, 14, fixed('ramp', -0.3)),
      ...[BASKET.left, BASKET.right].map((x) => Bodies.rectangle(x, 560, 12, 90, fixed('basket'))),
      ...pegs,
    ]);
    return new Scene(engine);
  }

  get engine(): Matter.Engine {
    return this.#engine;
  }

  get bodies(): Matter.Body[] {
    return this.#engine.world.bodies;
  }

  get shapes(): Matter.Body[] {
    return this.bodies.filter((body) => !body.isStatic);
  }

  drop(): void {
    if (this.shapes.length >= MAX_SHAPES) return;
    // Math.random is seeded by retick, and matter's own generator is kept by `matterGlobals`.
    const sides = Common.choose([3, 4, 5, 6]);
    const shape = Bodies.polygon(80 + 640 * Math.random(), -20, sides, 12 + 8 * Math.random(), {
      angle: Math.PI * Math.random(),
      restitution: 0.4,
      friction: 0.005,
    });
    Composite.add(this.#engine.world, shape);
  }

  blast(x: number, y: number): void {
    for (const shape of this.shapes) {
      const [dx, dy] = [shape.position.x - x, shape.position.y - y];
      const push = 14 / (1 + (Math.hypot(dx, dy) / BLAST_REACH) ** 2.5);
      const angle = Math.atan2(dy, dx);
      Body.setVelocity(shape, {
        x: shape.velocity.x + push * Math.cos(angle),
        y: shape.velocity.y + push * Math.sin(angle),
      });
    }
  }

  step(): void {
    const [mill] = this.bodies;
    Body.rotate(mill, MILL_TURN);
    Body.setAngularVelocity(mill, MILL_TURN);
    Engine.update(this.#engine, STEP_MS);
  }

  /** For each shape that has left the screen, whether it fell into the basket. */
  removeFallen(): boolean[] {
    const fallen = this.shapes.filter((shape) => shape.position.y > HEIGHT + 30);
    Composite.remove(this.#engine.world, fallen);
    return fallen.map(({ position: { x } }) => x > BASKET.left && x < BASKET.right);
  }
}

/** retick cannot see a #private field, so this says how to copy a Scene and what to check. */
export const sceneType = {
  class: Scene,
  // The whole engine, with its cached contacts: a seek goes on exactly only with those.
  save: (scene: Scene) => scene.engine,
  restore: (engine: Matter.Engine) => new Scene(engine),
  // Far less to hash on every tick. Any other difference reaches these within a step or two.
  describe: (scene: Scene) =>
    scene.bodies.map(({ id, position, velocity, angle, angularVelocity }) => {
      return { id, position, velocity, angle, angularVelocity };
    }),
};

type Counters = { _nextId: number; _seed: number };

/** matter-js numbers bodies and draws random numbers from module state, which runs would share. */
export const matterGlobals = {
  save(): Counters {
    const { _nextId, _seed } = Common as unknown as Counters;
    return { _nextId, _seed };
  },
  restore: (saved: Counters): void => void Object.assign(Common, saved),
};
