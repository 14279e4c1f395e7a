// Forty rocks drift and spin, and the arrow keys move a ship that scatters them.
const SPIN = 0.002;
const pen = document.getElementById('board').getContext('2d');
const { width, height } = pen.canvas;
const rocks = Array.from({ length: 40 }, () =>
  scatter({ x: Math.random() * width, y: 0, angle: 0 }),
);
window.state = { frames: 0, x: 0, hits: 0 };
let steering = 0;
let lastTime;

function scatter(rock) {
  return Object.assign(rock, { y: 0, dx: Math.random() - 0.5, dy: 0.3 + Math.random() });
}

addEventListener('keydown', ({ code }) => {
  steering = code === 'ArrowRight' ? 1 : -1;
});
addEventListener('keyup', () => {
  steering = 0;
});

requestAnimationFrame(function frame(time) {
  const passed = Math.min(50, time - (lastTime ?? time));
  lastTime = time;
  state.frames++;
  state.x += (steering * passed) / 8;
  const ship = { x: width / 2 + state.x, y: height - 20 };
  pen.fillStyle = '#123';
  pen.fillRect(0, 0, width, height);
  pen.strokeStyle = '#cde';
  for (const rock of rocks) {
    rock.x = (rock.x + (rock.dx * passed) / 10 + width) % width;
    rock.y = (rock.y + (rock.dy * passed) / 10) % height;
    rock.angle += SPIN * passed;
    if (Math.hypot(rock.x - ship.x, rock.y - ship.y) < 16) {
      scatter(rock);
      state.hits++;
    }
    pen.save();
    pen.translate(rock.x, rock.y);
    pen.rotate(rock.angle);
    pen.strokeRect(-6, -6, 12, 12);
    pen.restore();
  }
  pen.fillStyle = '#fc3';
  pen.fillRect(ship.x - 8, ship.y - 4, 16, 8);
  pen.fillText(`Hits: ${state.hits}`, 8, 14);
  requestAnimationFrame(frame);
});
