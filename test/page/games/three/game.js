// Moons circle a lit cube, and the arrow keys move the camera.
import * as THREE from './engine.js';

const RADIUS = 2;
window.state = { frames: 0, x: 0 };

const renderer = new THREE.WebGLRenderer();
renderer.setSize(160, 120);
document.body.append(renderer.domElement);
const camera = new THREE.PerspectiveCamera(60, 4 / 3);
const scene = new THREE.Scene().add(new THREE.HemisphereLight(0xffffff, 0x202040, 3));
const map = await new THREE.TextureLoader().loadAsync('dot.png');
const material = new THREE.MeshLambertMaterial({ map });
const moons = Array.from({ length: 4 }, () => ({
  mesh: new THREE.Mesh(new THREE.SphereGeometry(0.3, 8, 6), material),
  phase: Math.random() * 7,
}));
scene.add(new THREE.Mesh(new THREE.BoxGeometry(), material), ...moons.map(({ mesh }) => mesh));
let steering = 0;
addEventListener('keydown', ({ code }) => {
  steering = code === 'ArrowRight' ? 1 : -1;
});
addEventListener('keyup', () => {
  steering = 0;
});

renderer.setAnimationLoop((time) => {
  for (const { mesh, phase } of moons) {
    mesh.position.setFromSphericalCoords(RADIUS, 1.4, phase + time / 500);
  }
  state.frames++;
  state.x += steering * 0.05;
  camera.position.set(state.x, 1, 5);
  camera.lookAt(scene.position);
  renderer.render(scene, camera);
});
