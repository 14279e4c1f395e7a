import Phaser from 'phaser';
import { HEIGHT, WIDTH } from './art.ts';
import { Flight } from './flight.ts';

new Phaser.Game({
  type: Phaser.CANVAS,
  width: WIDTH,
  height: HEIGHT,
  scale: { mode: Phaser.Scale.FIT, autoCenter: Phaser.Scale.CENTER_BOTH },
  physics: { default: 'arcade' },
  audio: { noAudio: true },
  banner: false,
  scene: [Flight],
});
