import { replace } from '../../sources/globals/replace.ts';
import { type Anything, eachMember, type Table } from '../runtime/patch.ts';

/** Hears of a call before it is made. Returning false leaves the call out. */
export type Interceptor = (self: Anything, args: Anything[], key: string) => unknown;

/** Lighter than `patchMethod`, since a game makes thousands of these calls a frame. */
export function intercept(holder: object, key: string, before: Interceptor): void {
  replace(holder, key, (native) => {
    return {
      wrapper(...args: unknown[]) {
        return before(this, args, key) === false ? undefined : native.apply(this, args);
      },
    }.wrapper;
  });
}

export function interceptAll(table: Table, before: Interceptor): void {
  eachMember(table, (holder, key) => intercept(holder, key, before));
}

/** Whether a box reaches over all of an area that starts at the origin. */
export function spans([x, y, width, height]: number[], area: Size | undefined): boolean {
  return (
    area !== undefined && x <= 0 && y <= 0 && x + width >= area.width && y + height >= area.height
  );
}

export type Size = { width: number; height: number };
