// Web Audio. A replay builds the same graph, on a real clock that is not the recorded one.

import { awaitedAsTask } from '../runtime/awaited.ts';
import { channelFor } from '../runtime/channel.ts';
import { taskTime } from '../runtime/clock.ts';
import { journalCalls, journalGetters, journalValue } from '../runtime/journaled.ts';
import {
  type Anything,
  eachMember,
  holderNamed,
  patchGetter,
  patchMethod,
  patchMethods,
} from '../runtime/patch.ts';
import { observe } from '../runtime/recording-proxy.ts';
import { runtime } from '../runtime/runtime.ts';
import { withoutRecording } from '../runtime/tasks.ts';
import { perThread } from '../runtime/thread.ts';

/** The audio clock is stored as its lead on the page's, and only when that has moved this far. */
const DRIFT_MS = 30;
/** The place of the time among each method's arguments. */
const TIMED = {
  0: {
    'AudioScheduledSourceNode AudioBufferSourceNode': 'start stop',
    AudioParam: 'cancelScheduledValues cancelAndHoldAtTime',
  },
  1: {
    AudioParam:
      'setValueAtTime linearRampToValueAtTime exponentialRampToValueAtTime setTargetAtTime setValueCurveAtTime',
  },
};

type AudioClock = { running: boolean; ms: number };

const clocks = new WeakMap<object, AudioClock>();
const outputs = perThread('outputs', () => new Map<AudioContext, GainNode>());
/** Seconds from the time that the game last read to the real time, in a replay. */
let shift = 0;

export function installAudio(): void {
  const contexts = holderNamed('BaseAudioContext');
  journalGetters('media', {
    BaseAudioContext: 'state sampleRate',
    AudioContext: 'baseLatency outputLatency',
    AudioBuffer: 'duration length sampleRate',
    AudioParam: 'value',
    AudioDestinationNode: 'maxChannelCount',
  });
  journalCalls('media', { AudioContext: 'resume suspend close getOutputTimestamp' });
  patchGetter(contexts, 'currentTime', currentTime);
  patchMethod(contexts, 'decodeAudioData', (_context, [data, onDecoded, onFailed], native) => {
    const otherwise = (): AudioBuffer => new AudioBuffer({ length: 1, sampleRate: 44_100 });
    const decoded = awaitedAsTask('decodeAudioData', native(data), { otherwise });
    if (onDecoded || onFailed) decoded.then(onDecoded, onFailed ?? (() => {}));
    return decoded;
  });
  patchMethod(holderNamed('OfflineAudioContext'), 'startRendering', (_context, _args, native) =>
    awaitedAsTask('startRendering', native()),
  );
  const analysers =
    'getByteFrequencyData getByteTimeDomainData getFloatFrequencyData getFloatTimeDomainData';
  patchMethods({ AnalyserNode: analysers }, (_node, [array], native, key) => {
    array.set(journalValue('media', key, () => native(array) ?? array) ?? []);
  });
  for (const [place, table] of Object.entries(TIMED)) {
    eachMember(table, (holder, key) => patchTimed(holder, key, Number(place)));
  }
  if (!runtime.session.live) routeThroughOutputs();
}

function currentTime(context: BaseAudioContext, native: () => number): number {
  const now = Math.floor(taskTime());
  const ask = (): unknown[] => {
    const running = context.state === 'running';
    const ms = Math.round(native() * 1000) - (running ? now : 0);
    const last = clocks.get(context);
    const near = running && last?.running && Math.abs(last.ms - ms) < DRIFT_MS;
    const clock = near ? last : { running, ms };
    clocks.set(context, clock);
    return [clock.running, clock.ms];
  };
  const [running, ms = 0] = channelFor('media', 'audioClock').read(ask, context) ?? [];
  const time = Math.max(0, Number(ms) + (running ? now : 0)) / 1000;
  if (!runtime.session.live) shift = native() - time;
  return time;
}

/** Whether such a call throws is journaled, since a replay's own times may overlap. */
function patchTimed(holder: Anything, key: string, place: number): void {
  if (!Object.hasOwn(holder, key)) return;
  const channel = channelFor('media', key, [undefined]);
  patchMethod(holder, key, (self, args, native) => {
    observe(channel, { kind: 'media', name: key }, () => void native(...args));
    const isOneShot =
      self instanceof AudioBufferSourceNode && !self.loop && self.context instanceof AudioContext;
    // Sounds that a seek passes over would otherwise pile up, and all play at its end.
    const isPassedOver = key === 'start' && isOneShot && !runtime.audible;
    if (!runtime.session.live && !isPassedOver) {
      const shifted = args.map((arg, i) =>
        i === place && arg > 0 ? Math.max(0, arg + shift) : arg,
      );
      try {
        native(...shifted);
      } catch {
        // Only the sound is affected.
      }
    }
    return self instanceof AudioParam ? self : undefined;
  });
}

function routeThroughOutputs(): void {
  patchMethod(holderNamed('AudioNode'), 'connect', (_node, [target, ...rest], native) => {
    const isSpeaker =
      target instanceof AudioDestinationNode && target.context instanceof AudioContext;
    native(isSpeaker ? outputOf(target.context as AudioContext) : target, ...rest);
    return target instanceof AudioNode ? target : undefined;
  });
  patchMethod(holderNamed('AudioNode'), 'disconnect', (_node, args, native) =>
    native(
      ...args.map((arg: Anything) =>
        arg instanceof AudioDestinationNode
          ? (outputs.get(arg.context as AudioContext) ?? arg)
          : arg,
      ),
    ),
  );
}

/** All of a replay's sound passes through a gain that the player controls. */
function outputOf(context: AudioContext): GainNode {
  return withoutRecording(() => {
    const known = outputs.get(context);
    if (known) return known;
    const output = new GainNode(context);
    output.connect(context.destination);
    outputs.set(context, output);
    applyAudible();
    return output;
  });
}

export function applyAudible(): void {
  for (const [context, output] of outputs) {
    output.gain.value = runtime.audible ? 1 : 0;
    if (runtime.audible) context.resume().catch(() => {});
  }
}
