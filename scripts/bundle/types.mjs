// Keeps only the declaration files that an entry point of the package leads to.
import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { dirname, resolve } from 'node:path';

const { exports } = JSON.parse(readFileSync('package.json', 'utf8'));
const needed = new Set(
  Object.values(exports).flatMap(({ types }) => (types ? resolve(types) : [])),
);
for (const file of needed) {
  for (const [, path] of readFileSync(file, 'utf8').matchAll(/['"](\.\.?\/[^'"]+)\.[jt]s['"]/g)) {
    needed.add(resolve(dirname(file), `${path}.d.ts`));
  }
}
for (const name of readdirSync('dist', { recursive: true })) {
  const file = resolve('dist', name);
  if (file.endsWith('.d.ts') && !needed.has(file)) rmSync(file);
}
