// The pieces that pages are made of.
import { watch } from '../api.js';
import { h, redraw } from './dom.js';
import { icon } from './icons.js';
import { number } from './text.js';

const SYMBOLS = { good: 'check', ask: 'seal', idle: 'off', wait: 'clock' };

export const heading = (title, lead) => h('header', { class: 'heading' }, h('h1', {}, title), h('p', {}, lead));
export const empty = (title, ...hint) => h('div', { class: 'card empty' }, h('h2', {}, title), h('p', {}, hint));
export const loading = () => h('p', { class: 'loading', role: 'status' }, icon('spin'), 'Loading');
export const code = text => h('code', {}, text);
export const muted = (...text) => h('span', { class: 'muted' }, text);

export function notice(tone, ...text) {
  return h('p', { class: `notice ${tone}` }, icon(SYMBOLS[tone] || 'alert'), h('span', {}, text));
}

export const problem = failure => notice('bad', failure.message);

/** Each row is a list of cells. */
export function table(titles, rows, kind = '') {
  return h(
    'div',
    { class: `card sheet ${kind}` },
    h(
      'table',
      {},
      h(
        'thead',
        {},
        h(
          'tr',
          {},
          titles.map(title => h('th', { scope: 'col' }, title)),
        ),
      ),
      h(
        'tbody',
        {},
        rows.map(cells =>
          h(
            'tr',
            {},
            cells.map(cell => h('td', {}, cell)),
          ),
        ),
      ),
    ),
  );
}

/** An element that shows `draw` of the answer at a path, and keeps up with it. */
export function live(path, signal, draw) {
  const element = h('div', { class: 'stack' }, loading());
  watch(
    () => path,
    signal,
    data => redraw(element, draw(data)),
    failure => redraw(element, problem(failure)),
  );
  return element;
}

/** An element that shows `draw` of one answer. */
export function awaited(answer, draw) {
  const element = h('div', { class: 'stack' }, loading());
  answer.then(
    data => redraw(element, draw(data)),
    failure => redraw(element, problem(failure)),
  );
  return element;
}

export function searchBox(label, value, onText) {
  const oninput = event => onText(event.target.value);
  return h(
    'label',
    { class: 'search' },
    icon('search'),
    h('input', { 'type': 'search', 'aria-label': label, 'placeholder': label, value, 'spellcheck': 'false', oninput }),
    h('kbd', { 'aria-hidden': 'true' }, '/'),
  );
}

/** `options` are lists of a value, a title and maybe a number. */
export function choice(label, options, chosen, onChoice) {
  return h(
    'div',
    { 'class': 'choice', 'role': 'group', 'aria-label': label },
    options.map(([value, title, n]) =>
      h(
        'button',
        {
          'type': 'button',
          'data-key': `${label} ${value}`,
          'aria-pressed': String(value === chosen),
          'onclick': () => onChoice(value),
        },
        title,
        n !== undefined && muted(number(n)),
      ),
    ),
  );
}

export function pager(offset, size, total, onOffset) {
  // A disabled button would drop the focus.
  const step = (title, to, possible) =>
    h(
      'button',
      {
        'class': 'button',
        'type': 'button',
        'data-key': title,
        'aria-disabled': String(!possible),
        'onclick': () => possible && onOffset(to),
      },
      title,
    );
  return (
    total > size &&
    h(
      'nav',
      { 'class': 'pager', 'aria-label': 'Pages' },
      muted(`${number(offset + 1)}–${number(Math.min(offset + size, total))} of ${number(total)}`),
      step('Previous', Math.max(0, offset - size), offset > 0),
      step('Next', offset + size, offset + size < total),
    )
  );
}
