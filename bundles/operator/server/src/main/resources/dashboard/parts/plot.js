// A value over time. A reading holds until the next, so the line goes in steps.
import { h, svg } from './dom.js';
import { visible } from './text.js';

const [WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM] = [520, 190, 62, 14, 14, 28];

const clock = millis => new Date(millis).toLocaleTimeString('en-GB');

/** Where all is one value, it goes to the middle. Halves keep the largest numbers from overflowing. */
function scale(values, from, to) {
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const share = value => (high === low ? 0.5 : (value / 2 - low / 2) / (high / 2 - low / 2));
  return { ends: [...new Set([low, high])], place: value => (from + share(value) * (to - from)).toFixed(1) };
}

/** `points` are lists of milliseconds and a number, the oldest first. A dashed line is at what is wanted. */
export function plot(value, points) {
  const isFlag = value.type === 'boolean';
  const label = n => (isFlag ? String(Boolean(n)) : String(Number(n.toPrecision(6))));
  const wanted = value.wanted === null ? [] : [Number(value.wanted)].filter(Number.isFinite);
  const x = scale(points.map(([time]) => time), LEFT, WIDTH - RIGHT);
  const y = scale([...points.map(([, n]) => n), ...wanted, ...(isFlag ? [0, 1] : [])], HEIGHT - BOTTOM, TOP);
  const steps = points.map(([time, n], i) => (i ? `H${x.place(time)}V${y.place(n)}` : `M${x.place(time)} ${y.place(n)}`));
  const level = (n, kind) => svg('path', { class: kind, d: `M${LEFT} ${y.place(n)}H${WIDTH - RIGHT}` });
  const anchor = i => (x.ends.length === 1 ? 'middle' : ['start', 'end'][i]);
  const last = label(points.at(-1)[1]);
  return h(
    'figure',
    { class: 'card plot' },
    h(
      'figcaption',
      { class: 'row' },
      h('span', { class: 'name' }, visible(value.name), value.unit && h('span', { class: 'muted' }, ' in ', visible(value.unit))),
      h('span', { class: 'key' }, 'reported'),
      wanted.length > 0 && h('span', { class: 'key wanted' }, 'wanted now'),
    ),
    svg(
      'svg',
      { 'viewBox': `0 0 ${WIDTH} ${HEIGHT}`, 'role': 'img', 'aria-label': `${value.name}: ${points.length} readings, the last ${last}` },
      y.ends.map(n => [level(n, 'grid'), svg('text', { 'x': LEFT - 8, 'y': y.place(n), 'dy': 4, 'text-anchor': 'end' }, label(n))]),
      x.ends.map((time, i) => svg('text', { 'x': x.place(time), 'y': HEIGHT - 6, 'text-anchor': anchor(i) }, clock(time))),
      wanted.map(n => level(n, 'wanted')),
      svg('path', { class: 'reported', d: steps.join('') }),
      points.map(([time, n]) =>
        svg('circle', { cx: x.place(time), cy: y.place(n), r: 3 }, svg('title', {}, `${label(n)} at ${clock(time)}`)),
      ),
    ),
  );
}
