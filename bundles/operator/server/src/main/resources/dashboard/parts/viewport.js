// Pans and zooms a drawing, by pointer, wheel and keys.
import { h } from './dom.js';
import { icon } from './icons.js';

const STEP = 1.3;
const [SMALLEST, LEGIBLE, LARGEST_FIT, LARGEST] = [0.02, 0.7, 1.15, 2.5];
const MARGIN = 24;
const DRAG_FROM = 4;

/** Moves `scene` within `stage`. Until the reader moves it, it is kept fitted to the stage. */
export function viewport(stage, scene, signal) {
  let size = { width: 1, height: 1 };
  let view = { x: 0, y: 0, scale: 1 };
  let fitted = true;

  function move(x, y, scale = view.scale) {
    view = { x, y, scale };
    fitted = false;
    scene.setAttribute('transform', `translate(${x} ${y}) scale(${scale})`);
    scene.style.setProperty('--scale', scale);
    scene.classList.toggle('far', scale < 0.35);
  }

  function fit() {
    const { width, height } = stage.getBoundingClientRect();
    const scale = Math.max(SMALLEST, Math.min(LARGEST_FIT, width / size.width, height / size.height));
    move((width - size.width * scale) / 2, (height - size.height * scale) / 2, scale);
    fitted = true;
  }

  function zoom(factor, x = stage.clientWidth / 2, y = stage.clientHeight / 2) {
    const ratio = Math.max(SMALLEST, Math.min(LARGEST, view.scale * factor)) / view.scale;
    move(x - (x - view.x) * ratio, y - (y - view.y) * ratio, view.scale * ratio);
  }

  /** Brings a rectangle of the drawing into sight, large enough to read. */
  function reveal({ x, y, width, height }) {
    if (fitted) fit();
    const [left, top] = [view.x + x * view.scale, view.y + y * view.scale];
    const inSight =
      left >= 0 &&
      left + width * view.scale <= stage.clientWidth - MARGIN / 2 &&
      top >= 0 &&
      top + height * view.scale <= stage.clientHeight - MARGIN / 2;
    if (!inSight || view.scale < LEGIBLE - 0.2) {
      const scale = Math.max(view.scale, LEGIBLE);
      move(stage.clientWidth / 2 - (x + width / 2) * scale, stage.clientHeight / 2 - (y + height / 2) * scale, scale);
    }
  }

  let grip = null;
  stage.addEventListener('pointerdown', event => {
    grip = { x: event.clientX, y: event.clientY, from: view };
  });
  stage.addEventListener('pointermove', event => {
    const [dx, dy] = grip && event.buttons === 1 ? [event.clientX - grip.x, event.clientY - grip.y] : [0, 0];
    if (Math.hypot(dx, dy) > DRAG_FROM) {
      stage.setPointerCapture(event.pointerId);
      move(grip.from.x + dx, grip.from.y + dy);
    }
  });
  addEventListener(
    'pointerup',
    () => {
      grip = null;
    },
    { signal },
  );
  stage.addEventListener(
    'wheel',
    event => {
      event.preventDefault();
      const { left, top } = stage.getBoundingClientRect();
      zoom(Math.exp(-event.deltaY * (event.deltaMode ? 0.05 : 0.002)), event.clientX - left, event.clientY - top);
    },
    { passive: false },
  );

  const actions = [
    ['Zoom in', 'plus', '+=', () => zoom(STEP)],
    ['Zoom out', 'minus', '-', () => zoom(1 / STEP)],
    ['Fit', 'fit', '0', fit],
  ];
  stage.addEventListener('keydown', event => {
    const action = actions.find(([, , keys]) => keys.includes(event.key));
    if (action && !event.ctrlKey && !event.metaKey) action[3]();
  });
  const resizing = new ResizeObserver(() => fitted && fit());
  resizing.observe(stage);
  signal.addEventListener('abort', () => resizing.disconnect());

  return {
    reveal,
    resize(next) {
      size = next;
      if (fitted) fit();
    },
    buttons: h(
      'div',
      { class: 'zoom card' },
      actions.map(([label, symbol, keys, onclick]) =>
        h(
          'button',
          { 'class': 'tool', 'type': 'button', 'title': `${label} (${keys[0]})`, 'aria-label': label, onclick },
          icon(symbol),
        ),
      ),
    ),
  };
}
