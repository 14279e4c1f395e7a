// Holds the imports in src/ to the table of layers in docs/architecture.md.
import { readdirSync, readFileSync } from 'node:fs';
import { posix } from 'node:path';

const IMPORT = /(?:from |import\(?\s*)'(\.[^']*\.ts)'/g;

/** The row of each top folder, from the top down. */
function readLayers() {
  const rows = readFileSync('docs/architecture.md', 'utf8').match(/^\| `\w+\/`[^|]*/gm);
  return new Map(rows.flatMap((row, level) => row.match(/\w+/g).map((name) => [name, level])));
}

function readImports() {
  const files = readdirSync('src', { recursive: true }).filter((name) => name.endsWith('.ts'));
  return files.flatMap((name) => {
    const from = name.replaceAll('\\', '/');
    const paths = readFileSync(`src/${from}`, 'utf8').matchAll(IMPORT);
    return Array.from(paths, ([, path]) => ({ from, to: posix.join(posix.dirname(from), path) }));
  });
}

/** The files at the top of src/ are entry points, which belong to no layer. */
function breaksLayers({ from, to }, layers) {
  const [upper, lower] = [from, to].map((path) => path.split('/')[0]);
  if (upper === lower || !from.includes('/') || !to.includes('/')) return false;
  return !(layers.get(upper) < layers.get(lower));
}

/** The two folders, side by side, that an import joins. A folder's own files count as one. */
function foldersOf({ from, to }) {
  const [first, second] = [from, to].map((path) => posix.dirname(path).split('/'));
  let shared = 0;
  while (shared < first.length && first[shared] === second[shared]) shared++;
  return [first, second].map(
    (parts) => parts.slice(0, shared + 1).join('/') + (parts[shared] ? '/' : '/*'),
  );
}

function findCycles(imports) {
  const edges = imports.map(foldersOf).filter(([from, to]) => from !== to);
  const cycles = new Set();
  const done = new Set();
  const visit = (folder, path) => {
    if (path.includes(folder))
      cycles.add([...path.slice(path.indexOf(folder)), folder].join(' -> '));
    else if (!done.has(folder)) {
      for (const [from, to] of edges) if (from === folder) visit(to, [...path, folder]);
      done.add(folder);
    }
  };
  for (const [folder] of edges) visit(folder, []);
  return [...cycles];
}

const layers = readLayers();
const imports = readImports();
const problems = [
  ...imports
    .filter((each) => breaksLayers(each, layers))
    .map(({ from, to }) => `src/${from} imports ${to}, which is not in a lower layer.`),
  ...findCycles(imports).map((cycle) => `These folders import each other: ${cycle}`),
];
for (const problem of problems) console.error(problem);
process.exitCode = problems.length > 0 ? 1 : 0;
