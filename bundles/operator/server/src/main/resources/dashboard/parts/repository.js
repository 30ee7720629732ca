// How the server stands with its Git repository, if it has one.
import { api, watch } from '../api.js';
import { code, muted, notice } from './blocks.js';
import { h, redraw } from './dom.js';
import { badge } from './states.js';

// A commit that is refused changes nothing in the fleet, and so gives no pulse.
const ASK_EVERY = 5000;

function draw({ url, branch, trouble, commit, subject, state, problems, held }) {
  return [
    h(
      'div',
      { class: 'card row repository' },
      badge(state),
      commit && code(commit.slice(0, 8)),
      h('span', { class: 'name' }, subject),
      muted(`${url}, ${branch}`),
    ),
    trouble && notice('warn', trouble),
    problems.length > 0 && notice('bad', h('pre', {}, problems.join('\n'))),
    held.length > 0 && notice('warn', `Changed by hand, and left so until the next commit: ${held.join(', ')}`),
  ];
}

export function repository(signal) {
  const element = h('div', { class: 'stack', hidden: true });
  const asking = new AbortController();
  const show = state => {
    element.hidden = false;
    redraw(element, draw(state));
  };
  const refresh = watch(
    () => api`git`,
    asking.signal,
    show,
    failure => failure.status === 404 && asking.abort(),
  );
  const timer = setInterval(() => document.hidden || refresh(), ASK_EVERY);
  asking.signal.addEventListener('abort', () => clearInterval(timer));
  signal.addEventListener('abort', () => asking.abort());
  return element;
}
