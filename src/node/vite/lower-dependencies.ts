// A setup file for vitest, which leaves installed packages to Node, so no plug-in sees them.
import { Module, register } from 'node:module';
import { lowerInstalled } from './load-hook.ts';

type Compiling = { _compile(code: string, path: string, ...rest: unknown[]): unknown };

const INSTALLED = Symbol.for('retick.lowerDependencies');

// It runs once for each test file, and those may share a process.
if (!(INSTALLED in Module)) {
  Object.assign(Module, { [INSTALLED]: true });
  register('./load-hook.js', import.meta.url);
  // That hook is not given the source of CommonJS files.
  const prototype = Module.prototype as unknown as Compiling;
  const compile = prototype._compile;
  prototype._compile = function (code, path, ...rest) {
    return compile.call(this, lowerInstalled(code, path), path, ...rest);
  };
}
