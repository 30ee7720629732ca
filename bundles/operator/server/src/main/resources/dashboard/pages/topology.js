import { api, watch } from '../api.js';
import { choice, empty, loading, muted, problem, searchBox } from '../parts/blocks.js';
import { deploymentHead } from '../parts/deployment.js';
import { h, redraw } from '../parts/dom.js';
import { graph } from '../parts/graph.js';
import { inspector } from '../parts/inspector.js';
import { badge } from '../parts/states.js';
import { remember } from '../parts/text.js';

export function topologyPage(view, { parts: { id }, query, signal }) {
  const drawing = graph(signal, name => open(name, true));
  const [legend, cover, side] = [h('div', {}), h('div', { class: 'cover' }, loading()), h('div', { class: 'side' })];
  const remark = muted();
  const wanted = { text: '', condition: '' };
  let summary = null;
  let chosen = query.get('node') || '';
  let inspection = new AbortController();
  signal.addEventListener('abort', () => inspection.abort());

  function open(name, withFocus) {
    inspection.abort();
    inspection = new AbortController();
    const place = drawing.placeOf(name);
    chosen = place ? name : '';
    remember(['deployments', id], { node: chosen });
    redraw(side, place && inspector(id, place, inspection.signal, close));
    drawing.select(chosen);
    if (place && withFocus) side.firstChild.focus();
  }

  function close() {
    const last = chosen;
    open('');
    drawing.focus(last);
  }

  /** Returns the nodes that are looked for. */
  function narrow(change) {
    Object.assign(wanted, change);
    if (!summary) return [];
    if (!summary.conditions[wanted.condition]) wanted.condition = '';
    drawing.update(summary);
    const conditions = Object.entries(summary.conditions).map(([condition, n]) => [condition, badge(condition), n]);
    redraw(
      legend,
      choice('Condition', [['', 'All', summary.nodes.length], ...conditions], wanted.condition, condition =>
        narrow({ condition }),
      ),
    );
    return drawing.highlight(
      (name, condition) => name.toLowerCase().includes(wanted.text) && [condition, ''].includes(wanted.condition),
    );
  }

  const search = searchBox('Find a node', '', text => narrow({ text: text.trim().toLowerCase() }));
  search.addEventListener('keydown', event => {
    const found = event.key === 'Enter' ? narrow({}) : [];
    if (found.length > 0) drawing.focus(found.find(name => name.toLowerCase() === wanted.text) || found[0]);
  });
  view.addEventListener('keydown', event => event.key === 'Escape' && chosen && close());

  watch(
    () => api`deployments/${id}/topology`,
    signal,
    layout => {
      drawing.draw(layout);
      narrow({});
      redraw(cover, layout.nodes.length === 0 && empty('No nodes', 'Nothing of this deployment is on an agent.'));
      remark.textContent = layout.simplified ? 'Large, so not every relationship is drawn' : '';
      if (side.firstChild && drawing.placeOf(chosen)) drawing.select(chosen);
      else open(chosen);
    },
    failure => redraw(cover, problem(failure)),
  );

  view.classList.add('filling');
  view.append(
    deploymentHead(id, '', signal, next => {
      summary = next;
      narrow({});
    }),
    h(
      'div',
      { class: 'card board' },
      h('div', { class: 'canvas' }, h('div', { class: 'toolbar' }, search, remark, legend), drawing.element, cover),
      side,
    ),
  );
}
