// Every way of painting in which a frame depends on an earlier one. Each has frames of its own, so
// that what a seek paints for the sake of one does not help another. A key starts it.
window.state = { frame: 0, mutations: 0 };

new MutationObserver((records) => {
  state.mutations += records.length;
}).observe(document.body, { subtree: true, childList: true, characterData: true });

let isStarted = false;
addEventListener('keydown', () => {
  isStarted = true;
});

requestAnimationFrame(function onFrame() {
  requestAnimationFrame(onFrame);
  if (!isStarted) return;
  const frame = ++state.frame;
  hud.textContent = `Frame ${frame}, after ${state.mutations} mutations`;
  window.paintCanvases(frame);
  window.paintWebgl(frame);
});
