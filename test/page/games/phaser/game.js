// Coins fall under arcade physics, and the arrow keys move a basket.
const GRAVITY = 300;
window.state = { frames: 0, caught: 0, x: 0, coins: [] };

class Catch extends Phaser.Scene {
  preload() {
    this.load.image('coin', 'dot.png');
  }

  create() {
    this.keys = this.input.keyboard.createCursorKeys();
    this.label = this.add.text(4, 4, 'Caught: 0');
    this.basket = this.physics.add.image(80, 110, 'coin').setScale(40, 6);
    this.basket.body.setAllowGravity(false);
    this.coins = this.physics.add.group();
    const drop = () => this.coins.create(Phaser.Math.Between(0, 160), 0, 'coin').setScale(6);
    drop();
    this.time.addEvent({ delay: 100, loop: true, callback: drop });
    this.physics.add.overlap(this.basket, this.coins, (_basket, coin) => {
      coin.destroy();
      this.label.setText(`Caught: ${++state.caught}`);
    });
  }

  update() {
    this.basket.setVelocityX(90 * (this.keys.right.isDown - this.keys.left.isDown));
    state.frames++;
    state.x = this.basket.x - 80;
    state.coins = this.coins.getChildren().map(({ x, y }) => [x, y]);
  }
}

const physics = { default: 'arcade', arcade: { gravity: { y: GRAVITY } } };
new Phaser.Game({ width: 160, height: 120, banner: false, physics, scene: Catch });
