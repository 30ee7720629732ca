// Numbers, times and addresses as text.
import { h } from './dom.js';

const UNITS = [
  ['day', 86400],
  ['hour', 3600],
  ['minute', 60],
];
const RELATIVE = new Intl.RelativeTimeFormat('en');

export const number = value => value.toLocaleString('en');
export const count = (value, noun) => `${number(value)} ${noun}${value === 1 ? '' : 's'}`;
export const sum = values => values.reduce((total, each) => total + each, 0);
export const words = name => name.replace(/-/g, ' ');

export function href(steps, query = {}) {
  const search = String(new URLSearchParams(Object.entries(query).filter(([, value]) => value)));
  return `#/${steps.map(encodeURIComponent).join('/')}${search && '?'}${search}`;
}

/** Puts a page's state into the address, so that it can be reloaded and passed on. */
export const remember = (steps, query) => history.replaceState(null, '', href(steps, query));

function since(time) {
  const seconds = (Date.now() - new Date(time)) / 1000;
  const unit = UNITS.find(([, length]) => seconds >= length);
  return unit ? RELATIVE.format(-Math.floor(seconds / unit[1]), unit[0]) : 'just now';
}

export const ago = time => h('time', { datetime: time, title: new Date(time).toLocaleString() }, since(time));

setInterval(() => document.querySelectorAll('time').forEach(each => each.replaceChildren(since(each.dateTime))), 30000);

/** An operator is `operators/name@org`. A name that is only a number says little alone. */
export const person = author => author.replace(/^operators\/(?!\d+@)/, '');

/** Which instances a group of the API's stands for. */
export function who({ agent, count: size, instances }) {
  const named = instances.slice(0, 3).join(', ');
  if (size > 1) return `${agent}, ${number(size)} instances (${named}${size > 3 ? ', …' : ''})`;
  return named ? agent.replace('@', () => `/${named}@`) : agent;
}

/** Marks the characters that could hide code or turn text round. */
export function visible(text) {
  return text
    .split(/((?![\t\n])[\p{C}\p{Zl}\p{Zp}])/u)
    .map((piece, i) =>
      i % 2 === 0 ? piece : h('mark', {}, `<U+${piece.codePointAt(0).toString(16).toUpperCase().padStart(4, '0')}>`),
    );
}
