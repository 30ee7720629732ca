// States have a colour, a shape and a word, so that none of the three has to be told apart alone.
import { h } from './dom.js';
import { icon } from './icons.js';
import { number, sum, words } from './text.js';

const LOOKS = {
  'deployed': ['good', 'check'],
  'started': ['good', 'check'],
  'applied': ['good', 'check'],
  'incomplete': ['warn', 'alert'],
  'online': ['good', 'check'],
  'ok': ['good', 'check'],
  'unhealthy': ['bad', 'alert'],
  'deploying': ['busy', 'spin'],
  'undeploying': ['busy', 'spin'],
  'working': ['busy', 'spin'],
  'pending': ['wait', 'clock'],
  'waiting': ['wait', 'clock'],
  'awaiting-approval': ['ask', 'seal'],
  'drifted': ['warn', 'alert'],
  'rolled-back': ['warn', 'undo'],
  'failed': ['bad', 'cross'],
  'refused': ['bad', 'cross'],
  'unreadable': ['bad', 'alert'],
  'offline': ['idle', 'off'],
  'outside': ['idle', 'outside'],
};

export function lookOf(state) {
  const [tone, symbol] = LOOKS[state] || ['idle', 'minus'];
  return { tone, symbol };
}

export function badge(state, text = words(state)) {
  const { tone, symbol } = lookOf(state);
  return h('span', { class: `badge ${tone}` }, icon(symbol), text);
}

/** `counts` are by state. */
export const spelledOut = counts =>
  Object.entries(counts)
    .map(([state, n]) => `${number(n)} ${words(state)}`)
    .join(', ');

export function meter(counts) {
  const total = sum(Object.values(counts));
  return h(
    'span',
    { 'class': 'meter', 'aria-hidden': 'true' },
    Object.entries(counts)
      .reverse()
      .map(([state, n]) => h('i', { class: lookOf(state).tone, style: { flexGrow: n / total } })),
  );
}
