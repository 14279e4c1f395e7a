// A mole shows in one of five holes, and the arrow keys move a hammer. It never asks for a frame.
const HOLES = 5;
window.state = { frames: 0, x: 0, score: 0, mole: 0 };

function show() {
  const holes = Array.from({ length: HOLES }, (_, hole) => (hole === state.mole ? 'M' : 'o'));
  document.getElementById('holes').textContent = holes.join(' ');
  document.getElementById('score').textContent = `Hammer ${state.x}, score ${state.score}`;
}

setInterval(() => {
  state.frames++;
  state.mole = Math.floor(Math.random() * HOLES);
  show();
}, 30);

addEventListener('keydown', ({ keyCode }) => {
  state.x = (state.x + (keyCode === 39 ? 1 : HOLES - 1)) % HOLES;
  if (state.x === state.mole) state.score++;
  show();
});
