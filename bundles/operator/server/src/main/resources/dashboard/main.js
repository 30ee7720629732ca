// Shows the page that the address names, for as long as there is a token.
import { api, follow, hasToken, keepToken, onSignedOut } from './api.js';
import { signInPage } from './pages/sign-in.js';
import { empty } from './parts/blocks.js';
import { h } from './parts/dom.js';
import { ROUTES, SECTIONS } from './routes.js';
import { showOverview, showSection } from './shell.js';

const main = document.getElementById('page');
let visit = new AbortController();
let session = null;

function match(steps) {
  for (const [pattern, page] of Object.entries(ROUTES)) {
    const wanted = pattern.split('/');
    if (wanted.length === steps.length && wanted.every((step, i) => step.startsWith(':') || step === steps[i])) {
      const parts = wanted.flatMap((step, i) => (step.startsWith(':') ? [[step.slice(1), steps[i]]] : []));
      return { page, parts: Object.fromEntries(parts) };
    }
  }
  return { page: view => view.append(empty('There is no such page')), parts: {} };
}

function decoded(step) {
  try {
    return decodeURIComponent(step);
  } catch (malformed) {
    return step;
  }
}

function show() {
  if (location.hash.startsWith('#token=')) {
    keepToken(location.hash.slice('#token='.length));
    history.replaceState(null, '', '#/');
  }
  visit.abort();
  visit = new AbortController();
  const view = h('div', { class: 'view' });
  main.replaceChildren(view);
  document.body.classList.toggle('signed-out', !hasToken());
  if (!hasToken()) {
    signInPage(view, show);
    return;
  }
  if (!session) {
    session = new AbortController();
    follow(api`overview`, session.signal, showOverview);
  }
  const [path, search] = location.hash.replace(/^#\/?/, '').split('?');
  const steps = (path || SECTIONS[0].step).split('/').map(decoded);
  const { page, parts } = match(steps);
  showSection(steps);
  page(view, { parts, query: new URLSearchParams(search), signal: visit.signal });
}

onSignedOut(() => {
  if (session) session.abort();
  session = null;
  show();
});
addEventListener('hashchange', () => {
  main.focus({ preventScroll: true });
  show();
});
document.getElementById('skip').onclick = () => main.focus();
show();
