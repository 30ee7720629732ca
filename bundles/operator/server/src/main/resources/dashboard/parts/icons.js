// Line drawings on a grid of 16.
import { svg } from './dom.js';

const RING = 'M8 1.8a6.2 6.2 0 1 0 0 12.4 6.2 6.2 0 0 0 0-12.4';
const PATHS = {
  check: 'M3.2 8.5l3.2 3.2 6.4-7',
  cross: 'M4 4l8 8M12 4l-8 8',
  spin: 'M8 2.5a5.5 5.5 0 1 1-5.5 5.5',
  clock: `${RING}M8 4.8V8l2.2 1.4`,
  alert: 'M8 2.2l6.2 11H1.8zM8 6.6v2.8M8 11.3v.1',
  undo: 'M5.5 2.8l-3 3 3 3M2.5 5.8h7a3.7 3.7 0 0 1 0 7.4H6',
  off: `${RING}M3.7 12.3l8.6-8.6`,
  seal: 'M8 1.8l5.2 2v4c0 3.2-2.2 5.3-5.2 6.4-3-1.1-5.2-3.2-5.2-6.4v-4zM5.8 8l1.6 1.6 2.9-3.1',
  outside: 'M4.5 12.5h7a2.8 2.8 0 0 0 .4-5.6 4 4 0 0 0-7.8-.3 3 3 0 0 0 .4 5.9',
  minus: 'M3.5 8h9',
  plus: 'M3.5 8h9M8 3.5v9',
  fit: 'M2.5 6V2.5H6M10 2.5h3.5V6M13.5 10v3.5H10M6 13.5H2.5V10',
  search: 'M7 2.3a4.7 4.7 0 1 0 0 9.4 4.7 4.7 0 0 0 0-9.4M10.5 10.5l3.3 3.3',
  theme: 'M13.5 9.5a5.8 5.8 0 1 1-7-7 4.7 4.7 0 0 0 7 7',
  leave: 'M6 2.5H3v11h3M10.5 5l3 3-3 3M13.5 8h-7',
  again: 'M13.2 8a5.2 5.2 0 1 1-1.7-3.9M12 1.5v3h-3',
  arrow: 'M3 8h10M9 4l4 4-4 4',
};

export function icon(name, place = {}) {
  const attributes = {
    'class': name === 'spin' ? 'icon spin' : 'icon',
    'viewBox': '0 0 16 16',
    'width': 16,
    'height': 16,
    'aria-hidden': 'true',
  };
  return svg('svg', { ...attributes, ...place }, svg('path', { d: PATHS[name] }));
}
