// Puppeteer cannot drive WebKit, so this gives the part of its Page that the player's tests use.
import { requireBrowser } from '../../dist/node/browsers/find.js';
import { Processes } from '../../dist/node/browsers/processes.js';
import { startSession } from '../../dist/node/browsers/webdriver.js';
import { until } from '../support/cli.js';

/** WebDriver's code points for the keys that type no character. */
const NAMED_KEYS = {
  Enter: '\uE006',
  '\n': '\uE006',
  Escape: '\uE00C',
  End: '\uE010',
  Home: '\uE011',
  ArrowLeft: '\uE012',
  ArrowUp: '\uE013',
  ArrowRight: '\uE014',
};

/** It has one tab, so `newPage` gives the same one each time. */
export async function launchWebKit() {
  const processes = new Processes();
  const send = await startSession(requireBrowser('webkit'), processes, {});
  return { newPage: async () => tabOf(send), close: () => processes.end() };
}

function tabOf(send) {
  const sourceOf = (code, args) =>
    typeof code === 'string' ? code : `(${code})(...${JSON.stringify(args)})`;
  async function evaluate(code, ...args) {
    const script = `(async () => JSON.stringify({ value: await (${sourceOf(code, args)}\n) }))()
      .catch((error) => JSON.stringify({ thrown: String(error) })).then(arguments[0])`;
    const { value, thrown } = JSON.parse(await send('execute/async', { script, args: [] }));
    if (thrown) throw new Error(thrown);
    return value;
  }
  async function waitForFunction(code, _options, ...args) {
    let value;
    await until(async () => (value = await evaluate(code, ...args)));
    return { jsonValue: async () => value };
  }
  const act = (source, ...actions) => send('actions', { actions: [{ ...source, actions }] });
  const keyboard = keyboardOf(act);
  const mouse = pointerOf(act, 'mouse');
  const finger = pointerOf(act, 'touch');
  const find = (selector) => `document.querySelector(${JSON.stringify(selector)})`;
  const $eval = (selector, code) => evaluate(`(${code})(${find(selector)})`);
  const boundingBox = (selector) => $eval(selector, (each) => each.getBoundingClientRect());
  const middleOf = async (selector) => {
    await $eval(selector, (each) => each.scrollIntoView({ block: 'nearest' }));
    const { x, y, width, height } = await boundingBox(selector);
    return [x + width / 2, y + height / 2];
  };
  const click = async (selector, options) => mouse.click(...(await middleOf(selector)), options);
  const handleOf = (selector) => ({
    click: () => click(selector),
    boundingBox: () => boundingBox(selector),
    evaluate: (code) => $eval(selector, code),
  });
  async function waitForSelector(selector) {
    await waitForFunction(`${find(selector)} !== null`);
    return handleOf(selector);
  }
  const scripts = [noteErrors];
  const errorListeners = [];
  /** WebDriver can run a script only once the page has loaded. */
  async function load(command, body) {
    await send(command, body);
    for (const code of scripts) await evaluate(code);
  }
  return {
    keyboard,
    mouse,
    evaluate,
    waitForFunction,
    waitForSelector,
    click,
    $eval,
    $$eval: (selector, code) =>
      evaluate(`(${code})([...document.querySelectorAll(${JSON.stringify(selector)})])`),
    $: async (selector) => (await evaluate(`${find(selector)} !== null`)) && handleOf(selector),
    locator: (selector) => ({ click: async () => (await waitForSelector(selector)).click() }),
    focus: (selector) => $eval(selector, (each) => each.focus()),
    select: (selector, value) =>
      evaluate(`Object.assign(${find(selector)}, { value: ${JSON.stringify(value)} })
        .dispatchEvent(new Event('change'))`),
    tap: async (selector) => finger.click(...(await middleOf(selector))),
    touchscreen: {
      async touchStart(x, y) {
        await finger.move(x, y);
        await finger.down();
        return { move: finger.move, end: finger.up };
      },
    },
    waitForFileChooser: async () => ({
      async accept([text]) {
        const found = await send('element', { using: 'css selector', value: '[type=file]' });
        await send(`element/${Object.values(found)[0]}/value`, { text });
      },
    }),
    goto: (url) => load('url', { url }),
    reload: () => load('refresh', {}),
    evaluateOnNewDocument: (code) => scripts.push(code),
    on: (event, listener) => event === 'pageerror' && errorListeners.push(listener),
    setDefaultTimeout() {},
    async close() {
      for (const message of await evaluate('globalThis.uncaught ?? []'))
        for (const listener of errorListeners) listener({ message });
      await send('url', { url: 'about:blank' });
    },
    isClosed: () => false,
    /** WebDriver sizes the window, which has a toolbar. */
    async setViewport({ width, height }) {
      const toolbar = await evaluate('outerHeight - innerHeight');
      await send('window/rect', { width, height: height + toolbar });
    },
  };
}

function noteErrors() {
  globalThis.uncaught = [];
  addEventListener('error', ({ message }) => uncaught.push(message));
  addEventListener('unhandledrejection', ({ reason }) => uncaught.push(String(reason)));
}

function keyboardOf(act) {
  const key = (type, name) => ({
    type,
    value: NAMED_KEYS[name] ?? name.replace(/^(Key|Digit)/, '').toLowerCase(),
  });
  const run = (...actions) => act({ type: 'key', id: 'keyboard' }, ...actions);
  const stroke = (name) => [key('keyDown', name), key('keyUp', name)];
  return {
    down: (name) => run(key('keyDown', name)),
    up: (name) => run(key('keyUp', name)),
    press: (name) => run(...stroke(name)),
    type: (text) => run(...[...text].flatMap(stroke)),
  };
}

function pointerOf(act, pointerType) {
  const run = (...actions) =>
    act({ type: 'pointer', id: pointerType, parameters: { pointerType } }, ...actions);
  const to = (x, y) => ({ type: 'pointerMove', x: Math.round(x), y: Math.round(y), duration: 0 });
  const [down, up] = ['pointerDown', 'pointerUp'].map((type) => ({ type, button: 0 }));
  return {
    move: (x, y) => run(to(x, y)),
    down: () => run(down),
    up: () => run(up),
    click: (x, y, { count = 1 } = {}) => run(to(x, y), ...Array(count).fill([down, up]).flat()),
  };
}
