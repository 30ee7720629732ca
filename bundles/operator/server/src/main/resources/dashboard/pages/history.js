import { api, get, watch } from '../api.js';
import { awaited, code, empty, loading, muted, problem, table } from '../parts/blocks.js';
import { byline, deploymentHead } from '../parts/deployment.js';
import { files } from '../parts/diff.js';
import { h, redraw } from '../parts/dom.js';
import { remember, visible } from '../parts/text.js';

const TONES = { added: 'good', changed: 'busy', deleted: 'bad' };

const value = (tag, text) => (text === null ? muted('–') : h(tag, {}, code(visible(text))));
const change = ({ name, from, to }) => [visible(name), value('del', from), value('ins', to)];

/** An added or deleted node has one row; the files show the rest. */
function nodeRows({ name, action, differences }) {
  const rows = differences.filter(each => action === 'changed' || each.name === '(type)').map(change);
  return rows.map((cells, i) =>
    i === 0
      ? [h('span', { class: 'name' }, name), h('span', { class: `badge ${TONES[action]}` }, action), ...cells]
      : ['', '', ...cells],
  );
}

function difference(diff) {
  const section = (title, items, content) => items.length > 0 && [h('h3', {}, title), content];
  return diff.inputs.length + diff.nodes.length + diff.files.length === 0
    ? empty('Nothing differs')
    : [
        section('Inputs', diff.inputs, table(['Input', 'Before', 'After'], diff.inputs.map(change), 'values')),
        section(
          'Nodes',
          diff.nodes,
          table(['Node', 'Change', 'Value', 'Before', 'After'], diff.nodes.flatMap(nodeRows), 'values'),
        ),
        section('Model and files', diff.files, files(diff.files)),
      ];
}

export function historyPage(view, { parts: { id }, query, signal }) {
  const [timeline, detail] = [h('div', {}, loading()), h('div', { class: 'stack' })];
  let revisions = [];
  let pair = null;

  function drawTimeline() {
    redraw(
      timeline,
      h(
        'ol',
        { class: 'card timeline' },
        revisions.map(each =>
          h(
            'li',
            {},
            h(
              'button',
              {
                'type': 'button',
                'data-key': `revision ${each.revision}`,
                'aria-pressed': String(each.revision === pair.to),
                'onclick': () => compare(each.revision),
              },
              h('b', {}, each.revision),
              h(
                'span',
                { class: 'two-lines' },
                h('span', {}, h('span', { class: 'name' }, each.action), ' ', each.summary),
                muted(byline(each)),
              ),
            ),
          ),
        ),
      ),
    );
  }

  function compare(to, from = Math.max(0, ...revisions.map(each => each.revision).filter(each => each < to))) {
    pair = { from, to };
    remember(['deployments', id, 'history'], { from: String(from), to });
    drawTimeline();
    const others = [...revisions.map(each => each.revision).filter(each => each !== to), 0];
    redraw(
      detail,
      h(
        'div',
        { class: 'row' },
        h('h2', {}, `Revision ${to}`),
        h(
          'label',
          { class: 'muted' },
          'compared with ',
          h(
            'select',
            { 'data-key': 'from', 'onchange': event => compare(to, Number(event.target.value)) },
            others.map(each =>
              h('option', { value: each, selected: each === from }, each ? `revision ${each}` : 'nothing'),
            ),
          ),
        ),
      ),
      awaited(get(api`deployments/${id}/diff?from=${from}&to=${to}`, signal), difference),
    );
  }

  watch(
    () => api`deployments/${id}/revisions`,
    signal,
    all => {
      revisions = all.reverse();
      if (pair) drawTimeline();
      else
        compare(
          Number(query.get('to')) || revisions[0].revision,
          query.has('from') ? Number(query.get('from')) : undefined,
        );
    },
    failure => redraw(timeline, problem(failure)),
  );

  view.append(deploymentHead(id, 'history', signal), h('div', { class: 'columns' }, timeline, detail));
}
