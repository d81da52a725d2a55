// Tells a tap from the drags, pinches and right clicks that move the camera.
import { Vector2 } from 'three';

const TAP_PIXELS = 8;

/** `onTap` gets the place from -1 to 1, as a Raycaster takes it. */
export function listenForTaps(canvas: HTMLCanvasElement, onTap: (place: Vector2) => void): void {
  let press: PointerEvent | undefined;
  canvas.addEventListener(
    'pointerdown',
    (event) => (press = event.isPrimary && event.button === 0 ? event : undefined),
  );
  canvas.addEventListener('pointermove', ({ clientX, clientY }) => {
    if (press && Math.hypot(clientX - press.clientX, clientY - press.clientY) > TAP_PIXELS) {
      press = undefined;
    }
  });
  canvas.addEventListener('pointerup', ({ pointerId, offsetX, offsetY }) => {
    if (press?.pointerId === pointerId) {
      onTap(new Vector2((offsetX / canvas.clientWidth) * 2 - 1, 1 - (offsetY / canvas.clientHeight) * 2));
    }
    press = undefined;
  });
}
