export { DmoReader, readDmo } from './format/dmo/reader.ts';
export type { Dmo, DmoCommand, DmoHeader, DmoMarker, DmoPayload } from './format/dmo/types.ts';
export { writeDmo } from './format/dmo/writer.ts';
export { MTRand } from './portable/mtrand.ts';
