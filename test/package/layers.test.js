import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT, scratch } from '../support/cli.js';

const SOUND = {
  'docs/architecture.md': '| `top/` | |\n| `left/`, `right/` | |\n',
  'src/top/a.ts': "import '../left/one/b.ts';",
  'src/left/one/b.ts': "import type { C } from '../two/c.ts';",
  'src/left/two/c.ts': '',
  'src/right/d.ts': '',
};

test.each([
  [{}, 0, ''],
  [{ 'src/right/d.ts': "await import('../top/a.ts');" }, 1, 'not in a lower layer'],
  [{ 'src/right/d.ts': "import '../left/two/c.ts';" }, 1, 'not in a lower layer'],
  [{ 'src/left/two/c.ts': "import '../one/b.ts';" }, 1, 'import each other'],
])('the check of layers, given %j', (fault, code, words) => {
  const options = { cwd: scratch({ ...SOUND, ...fault }), encoding: 'utf8' };
  const { status, stderr } = spawnSync('node', [join(ROOT, 'scripts/check-layers.mjs')], options);
  expect([status, stderr]).toEqual([code, expect.stringContaining(words)]);
});
