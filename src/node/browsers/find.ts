import { accessSync, constants, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { posix, win32 } from 'node:path';
import { RetickError } from '../../format/errors.ts';
import type { BrowserEngine } from './engines.ts';

/** The machine to search. */
export type Machine = {
  platform: NodeJS.Platform;
  env: NodeJS.ProcessEnv;
  home: string;
  isProgram(path: string): boolean;
};

type BrowserLocations = {
  commands: string[];
  /** Names of applications, whose program is named the same unless given. */
  mac: [application: string, program?: string][];
  /** Paths from a folder of programs. */
  windows: string[];
  install: { darwin: string; win32: string; linux: string };
};

const BROWSERS: Record<BrowserEngine, BrowserLocations> = {
  chromium: {
    commands: ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable', 'chrome'],
    mac: [['Chromium'], ['Google Chrome'], ['Microsoft Edge']],
    windows: [
      'Chromium\\Application\\chrome.exe',
      'Google\\Chrome\\Application\\chrome.exe',
      'Microsoft\\Edge\\Application\\msedge.exe',
    ],
    install: {
      darwin: 'Install it with "brew install --cask google-chrome"',
      win32: 'Install it with "winget install Google.Chrome"',
      linux: 'Install it with "apt install chromium" or the like',
    },
  },
  firefox: {
    commands: ['firefox', 'firefox-esr'],
    mac: [['Firefox', 'firefox']],
    windows: ['Mozilla Firefox\\firefox.exe'],
    install: {
      darwin: 'Install it with "brew install --cask firefox"',
      win32: 'Install it with "winget install Mozilla.Firefox"',
      linux: 'Install it with "apt install firefox-esr" or the like',
    },
  },
  webkit: {
    commands: ['WebKitWebDriver', 'safaridriver'],
    mac: [],
    windows: [],
    install: {
      darwin: 'Install Safari and run "safaridriver --enable"',
      win32: 'Windows has none: run retick under WSL and "apt install webkit2gtk-driver xvfb"',
      linux: 'Install it with "apt install webkit2gtk-driver xvfb" or the like',
    },
  },
};

function thisMachine(): Machine {
  return { platform: process.platform, env: process.env, home: homedir(), isProgram };
}

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

function settingFor(engine: BrowserEngine): string {
  return `RETICK_${engine.toUpperCase()}`;
}

export function findOnPath(commands: string[], machine = thisMachine()): string | undefined {
  const onWindows = machine.platform === 'win32';
  const { delimiter, join } = onWindows ? win32 : posix;
  const folders = (machine.env.PATH ?? '').split(delimiter).filter(Boolean);
  return commands
    .flatMap((command) =>
      folders.map((folder) => join(folder, command + (onWindows ? '.exe' : ''))),
    )
    .find(machine.isProgram);
}

/** A setting that names no program finds nothing, since another browser was not asked for. */
export function findBrowser(engine: BrowserEngine, machine = thisMachine()): string | undefined {
  const chosen = machine.env[settingFor(engine)];
  if (chosen) return machine.isProgram(chosen) ? chosen : findOnPath([chosen], machine);
  const browser = BROWSERS[engine];
  return (
    findOnPath(browser.commands, machine) ?? usualPlaces(browser, machine).find(machine.isProgram)
  );
}

function usualPlaces(
  { mac, windows }: BrowserLocations,
  { platform, env, home }: Machine,
): string[] {
  if (platform === 'darwin') {
    return mac.flatMap(([application, program = application]) =>
      ['', home].map((base) => `${base}/Applications/${application}.app/Contents/MacOS/${program}`),
    );
  }
  if (platform !== 'win32') return [];
  const folders = [env.ProgramFiles, env['ProgramFiles(x86)'], env.LOCALAPPDATA];
  return windows.flatMap((path) => folders.flatMap((base) => (base ? win32.join(base, path) : [])));
}

export function requireBrowser(engine: BrowserEngine, machine = thisMachine()): string {
  const path = findBrowser(engine, machine);
  if (path) return path;
  const setting = settingFor(engine);
  const { env, platform } = machine;
  const { install } = BROWSERS[engine];
  const advice = platform === 'darwin' || platform === 'win32' ? install[platform] : install.linux;
  const problem = env[setting]
    ? `${setting} is "${env[setting]}", which is not a program`
    : `${engine} was not found`;
  throw new RetickError('browser', `${problem}. ${advice}, or set ${setting} to its path.`, {
    engine,
  });
}
