window.addCanvas = (id) =>
  document.body.appendChild(
    Object.assign(document.createElement('canvas'), { id, width: 160, height: 16 }),
  );

const pens = Object.fromEntries(
  ['cleared', 'trails', 'clipped', 'frozen', 'copied', 'patterned', 'readBack', 'labelled'].map(
    (id) => [id, window.addCanvas(id).getContext('2d')],
  ),
);
const label = document.createElement('canvas').getContext('2d');
const wipe = (pen) => pen.clearRect(0, 0, 160, 16);

window.paintCanvases = (frame) => {
  const { cleared, trails, clipped, frozen, copied, patterned, readBack, labelled } = pens;
  const mark = (pen) => pen.fillRect(frame, frame % 8, 3, 8);
  wipe(cleared);
  mark(cleared);
  mark(trails);

  clipped.save();
  clipped.beginPath();
  clipped.rect(0, 0, 160, 4);
  clipped.clip();
  wipe(clipped);
  clipped.restore();
  mark(clipped);

  if (frame <= 20) {
    wipe(frozen);
    mark(frozen);
  }
  if (frame === 26) copied.drawImage(cleared.canvas, 0, 0);
  if (frame === 32) patterned.fillStyle = patterned.createPattern(cleared.canvas, 'repeat');
  wipe(patterned);
  patterned.fillRect(0, 0, 160, 16);
  if (frame === 38) readBack.putImageData(cleared.getImageData(0, 0, 160, 16), 0, 0);
  if (frame === 14) mark(label);
  wipe(labelled);
  labelled.drawImage(label.canvas, frame % 5, 0);
};
