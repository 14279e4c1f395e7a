// A game written with no thought for determinism. `params.native` names a part to run with the
// engine's own built-ins instead, which is the fault that retick is there to fix.
const { sin, cos } = Math;
const DRAG = 0.9 ** (1 / 60);
const money = new Intl.NumberFormat('de-CH', { style: 'currency', currency: 'CHF' });
const { compare } = new Intl.Collator();
const NAMES = ['Zed', 'Ärla', 'anna'];

class Deadline extends Date {
  get label() {
    return `${this.getDay()} ${this.getHours()}:${this.getMinutes()}`;
  }
}

function spin({ angle, x, speed, damage }, math = { sin, cos, hypot: Math.hypot }) {
  const turn = math.sin(angle) * math.cos(x);
  return {
    angle: angle + 0.37 + turn,
    x: x + speed * turn,
    speed: speed * DRAG + math.hypot(turn, 0.1) / 100,
    damage: damage + Math.floor(1000 * Math.pow(Math.abs(x), 1.7) + speed ** 2.2),
  };
}

function oddments(ctx) {
  const date = new Deadline(2024, 2, 10, ctx.tick % 24, 30);
  date.setMonth(date.getMonth() + (ctx.tick % 12));
  return {
    order: NAMES.toSorted((a, b) => a.localeCompare(b)),
    collated: NAMES.toSorted(compare),
    faulty: [...Float64Array.of(3, Number.NaN, 1, 2).sort((a, b) => a > b)],
    id: Math.random().toString(36).slice(2),
    uuid: crypto.randomUUID(),
    large: Number.parseInt('retickreplays1234', 36),
    big: BigInt(ctx.tick) ** 20n,
    dates: [date.label, `${date}`, date.getTimezoneOffset(), new Date().toLocaleString()],
    parsed: ['03-10-2024', 'Mar 2024', '2024-02-30', '2024-03-10T02:30'].map(Date.parse),
    price: money.format(1234567.891),
  };
}

export default {
  name: 'ordinary',
  setup: () => ({
    body: { angle: 0.3, x: 0, speed: 9, damage: 0 },
    deck: Array.from({ length: 52 }, (_, card) => card),
  }),
  update(state, ctx) {
    const native = (part) => (ctx.params.native === part ? globalThis.natives[part] : undefined);
    state.body = spin(state.body, native('math'));
    (native('sort') ?? state.deck.sort).call(state.deck, () => ctx.random.float() - 0.5);
    if (ctx.tick % 100 === 0) state.oddments = oddments(ctx);
  },
  result: (state) => state,
};
