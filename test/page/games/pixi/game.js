// Rocks swirl, and the arrow keys move a ship. PixiJS decodes the texture in a worker.
import { Application, Assets, Sprite } from './engine.js';

const SWIRL = 0.05;
window.state = { frames: 0, x: 0 };

const app = new Application();
await app.init({ width: 160, height: 120 });
document.body.append(app.canvas);
const texture = await Assets.load('dot.png');
const add = () => app.stage.addChild(new Sprite({ texture, width: 8, height: 8 }));
const ship = add();
const rocks = Array.from({ length: 12 }, () => ({ sprite: add(), angle: Math.random() * 7 }));
let steering = 0;
addEventListener('keydown', ({ code }) => {
  steering = code === 'ArrowRight' ? 1 : -1;
});
addEventListener('keyup', () => {
  steering = 0;
});

app.ticker.add(({ deltaTime }) => {
  for (const rock of rocks) {
    rock.angle += SWIRL * deltaTime;
    rock.sprite.position.set(80 + 50 * Math.cos(rock.angle), 60 + 40 * Math.sin(rock.angle));
  }
  state.frames++;
  state.x += steering * deltaTime;
  ship.position.set(80 + state.x, 100);
});
