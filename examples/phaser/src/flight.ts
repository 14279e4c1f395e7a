import Phaser from 'phaser';
import { HEIGHT, paintTextures, WIDTH } from './art.ts';
import { catchStar, firePulse, hitRock, round, startRound } from './round.ts';

type Thing = Phaser.Physics.Arcade.Image;

const SHIP_SPEED = 380;
const FONT = { fontFamily: 'system-ui, sans-serif', fontSize: '20px', color: '#eef4ff' };

export class Flight extends Phaser.Scene {
  private ship!: Thing;
  private stars!: Phaser.Physics.Arcade.Group;
  private rocks!: Phaser.Physics.Arcade.Group;
  private keys!: Phaser.Types.Input.Keyboard.CursorKeys;
  private status!: Phaser.GameObjects.Text;

  create(): void {
    startRound();
    paintTextures(this);
    this.add.image(0, 0, 'sky').setOrigin(0);
    this.ship = this.physics.add.image(WIDTH / 2, HEIGHT - 80, 'ship').setCollideWorldBounds(true);
    this.stars = this.physics.add.group();
    this.rocks = this.physics.add.group();
    this.status = this.add.text(18, 14, '', FONT).setDepth(1);
    const help = '← → to steer     Space to blast the rocks';
    this.add
      .text(WIDTH / 2, HEIGHT - 20, help, { ...FONT, fontSize: '15px', color: '#93a3cc' })
      .setOrigin(0.5);
    this.keys = (this.input.keyboard as Phaser.Input.Keyboard.KeyboardPlugin).createCursorKeys();

    this.time.addEvent({
      delay: 380,
      loop: true,
      callback: () => this.drop(this.stars, 'star', 210),
    });
    this.time.addEvent({
      delay: 1100,
      loop: true,
      callback: () => this.drop(this.rocks, 'rock', 160),
    });
    this.physics.add.overlap(this.ship, this.stars, (_, star) => {
      this.burst(star as Thing);
      catchStar();
    });
    this.physics.add.overlap(this.ship, this.rocks, (_, rock) => {
      this.burst(rock as Thing);
      this.cameras.main.flash(160, 255, 90, 90);
      if (hitRock()) this.scene.restart();
    });
  }

  override update(): void {
    if (Phaser.Input.Keyboard.JustDown(this.keys.space)) this.pulse();
    const way = Number(this.keys.right.isDown) - Number(this.keys.left.isDown);
    this.ship.setVelocityX(way * SHIP_SPEED).setAngle(way * 12);
    for (const thing of [...this.stars.getChildren(), ...this.rocks.getChildren()] as Thing[]) {
      if (thing.y > HEIGHT + 40) thing.destroy();
    }
    const { score, best, lives, pulses } = round;
    this.status.setText(
      `${score}   best ${best}     ${'♥'.repeat(lives)}     ${'◎'.repeat(pulses.length)}`,
    );
  }

  private drop(group: Phaser.Physics.Arcade.Group, texture: string, speed: number): void {
    const thing: Thing = group.create(Phaser.Math.Between(30, WIDTH - 30), -30, texture);
    thing
      .setVelocityY(speed + Phaser.Math.Between(0, 80))
      .setAngularVelocity(Phaser.Math.Between(-90, 90));
  }

  private pulse(): void {
    const reach = firePulse();
    if (reach === 0) return;
    const ring = this.add.image(this.ship.x, this.ship.y, 'ring').setScale(0.2);
    this.tweens.add({
      targets: ring,
      scale: reach / 100,
      alpha: 0,
      duration: 450,
      onComplete: () => ring.destroy(),
    });
    for (const rock of [...this.rocks.getChildren()] as Thing[]) {
      if (Phaser.Math.Distance.BetweenPoints(rock, this.ship) < reach) this.burst(rock);
    }
  }

  private burst(thing: Thing): void {
    const ghost = this.add.image(thing.x, thing.y, thing.texture).setAngle(thing.angle);
    thing.destroy();
    this.tweens.add({
      targets: ghost,
      scale: 2,
      alpha: 0,
      duration: 220,
      onComplete: () => ghost.destroy(),
    });
  }
}
