// What stands around every page: the menu, the state of the link, the theme.
import { signOut } from './api.js';
import { notice } from './parts/blocks.js';
import { h, redraw } from './parts/dom.js';
import { icon } from './parts/icons.js';
import { href, number } from './parts/text.js';
import { SECTIONS } from './routes.js';

const THEME = 'tutti.theme';
const root = document.documentElement;
const items = SECTIONS.map(section => {
  const count = h('span', { class: section.urgent ? 'count urgent' : 'count' });
  return { section, count, link: h('a', { href: href([section.step]) }, section.title, count) };
});

export function showSection(steps) {
  items.forEach(({ section, link }) => link.setAttribute('aria-current', section.step === steps[0] && 'page'));
  const item = items.find(each => each.section.step === steps[0]);
  document.title = `${steps[1] || (item ? item.section.title : 'Not found')} · Tutti`;
}

/** With no overview, the server itself is out of reach. */
export function showOverview(overview) {
  const trouble = overview ? overview.trouble : 'cannot reach the server';
  const failing = Object.entries(overview ? overview.failing : {});
  say(
    'link',
    h('span', { class: `dot ${trouble ? 'bad' : 'good'}` }),
    overview && h('b', {}, overview.organisation),
    trouble ? 'not live' : 'live',
  );
  say(
    'troubles',
    trouble && notice('warn', `What you see may be out of date: ${trouble}`),
    failing.map(([duty, why]) => why !== trouble && notice('bad', `${duty}: ${why}`)),
  );
  for (const { section, count } of overview ? items : []) {
    count.textContent = section.count(overview) ? number(section.count(overview)) : '';
  }
}

/** A screen reader reads these regions out whenever they are touched. */
function say(id, ...content) {
  const region = document.getElementById(id);
  const next = h('div', {}, content);
  if (next.textContent !== region.textContent) redraw(region, [...next.childNodes]);
}

/** Choosing the system's theme goes back to following it. */
function switchTheme() {
  const system = matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : 'light';
  const next = (root.dataset.theme || system) === 'dark' ? 'light' : 'dark';
  root.dataset.theme = next === system ? '' : next;
  localStorage.setItem(THEME, root.dataset.theme);
}

function tool(label, symbol, onclick) {
  return h('button', { 'class': 'tool', 'type': 'button', 'title': label, 'aria-label': label, onclick }, icon(symbol));
}

root.dataset.theme = localStorage.getItem(THEME) || '';
document.getElementById('menu').append(...items.map(item => item.link));
document
  .getElementById('tools')
  .append(tool('Light or dark', 'theme', switchTheme), tool('Sign out', 'leave', signOut));
addEventListener('keydown', event => {
  const search = document.querySelector('input[type=search]');
  if (event.key === '/' && search && !event.target.matches('input, textarea, select')) {
    event.preventDefault();
    search.focus();
  }
});
