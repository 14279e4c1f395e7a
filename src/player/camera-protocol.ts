// What the command and the player's page say to each other while a video is made.

export const CAMERA_GLOBAL = '__retickCamera';
export const SOUNDTRACK_RATE = 48_000;

export type Clip = { size: { width: number; height: number }; frames: number; hasSound: boolean };

export interface Camera {
  /** Chooses the ticks, and the frames a second. */
  open(from: number, to: number, fps: number): Promise<Clip>;
  /** Frames come in order. It throws if the replay no longer shows what was played. */
  show(frame: number): Promise<void>;
  /** The next piece of the sound, left and right in turn. It is empty at the end. */
  nextSound(): Promise<Float32Array>;
}
