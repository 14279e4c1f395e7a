// All that a replay does otherwise for an older file.
import { defined } from './assert.ts';

export const FORMAT_VERSION = 2;

export type FormatRules = {
  /**
   * Whether the hash takes in classes, functions and hidden keys, and runs no getter.
   * Such a file also stores the result.
   */
  hashesAllState: boolean;
  /** Whether `Math` has the standard's answers at its edges, and a stored NaN has fixed bits. */
  standardMath: boolean;
  /** Whether this machine answers a question about the locale that the file lacks. */
  answersNewQuestions: boolean;
  /** Whether a page's classes and attributes are checked, and the file tells if nothing was. */
  checksAttributes: boolean;
  /** Whether all of `navigator` and every WebGL query is journaled. */
  journalsWholeDevice: boolean;
  /**
   * Whether a recording proxy has keys and its prototype's own methods, and a
   * response all its fields.
   */
  hidesProxies: boolean;
  /** Whether a page gets `engine.js.gz` and the like as what is in them. */
  unpacksBuilds: boolean;
  /** Whether a page's workers and frames are recorded, and their messages derived. */
  recordsRealms: boolean;
  /** Whether a page sees its recorded address, and gets other sites' files from the cache. */
  mapsAddresses: boolean;
  /**
   * Whether a page's input events are stored whole, with their targets, and its
   * watched value at the end.
   */
  storesWholeEvents: boolean;
  /** Whether a module game is compiled by the tsconfig that Vite would take, through `references`. */
  followsReferences: boolean;
  /** Whether a module game's file may begin at a snapshot. */
  startsFromSnapshots: boolean;
  /** Whether the interval between checks may change in the course of a file. */
  changesInterval: boolean;
};

const RULES: Record<number, FormatRules | undefined> = {
  1: {
    hashesAllState: false,
    standardMath: false,
    answersNewQuestions: false,
    checksAttributes: false,
    journalsWholeDevice: false,
    hidesProxies: false,
    unpacksBuilds: false,
    recordsRealms: false,
    mapsAddresses: false,
    storesWholeEvents: false,
    followsReferences: false,
    startsFromSnapshots: false,
    changesInterval: false,
  },
  2: {
    hashesAllState: true,
    standardMath: true,
    answersNewQuestions: true,
    checksAttributes: true,
    journalsWholeDevice: true,
    hidesProxies: true,
    unpacksBuilds: true,
    recordsRealms: true,
    mapsAddresses: true,
    storesWholeEvents: true,
    followsReferences: true,
    startsFromSnapshots: true,
    changesInterval: true,
  },
};

export function isKnownVersion(version: number): boolean {
  return RULES[version] !== undefined;
}

export function rulesOf(version = FORMAT_VERSION): FormatRules {
  return defined(RULES[version], 'a file of an unknown version is refused when it is opened');
}
