import { choice, empty, muted, pager, searchBox, table } from '../parts/blocks.js';
import { deploymentHead } from '../parts/deployment.js';
import { h, redraw } from '../parts/dom.js';
import { badge, meter, spelledOut } from '../parts/states.js';
import { href } from '../parts/text.js';

const PAGE = 50;

/** The topology as a list, with the nodes that need attention first. */
export function nodesPage(view, { parts: { id }, signal }) {
  const [conditions, list] = [h('div', {}), h('div', { class: 'stack' })];
  const wanted = { summary: null, text: '', condition: '', offset: 0 };

  const row = node => [
    h('a', { class: 'name', href: href(['deployments', id], { node: node.name }) }, node.name),
    badge(node.condition),
    node.agent,
    h('span', { class: 'gauge' }, meter(node.replicas), muted(spelledOut(node.replicas))),
    node.detail,
  ];

  function show(change) {
    const { summary, text, condition } = Object.assign(wanted, change);
    if (!summary) return;
    const order = Object.keys(summary.conditions);
    const nodes = summary.nodes
      .filter(
        node => `${node.name} ${node.agent}`.toLowerCase().includes(text) && [node.condition, ''].includes(condition),
      )
      .sort((one, other) => order.indexOf(one.condition) - order.indexOf(other.condition));
    const offset = wanted.offset < nodes.length ? wanted.offset : 0;
    const options = Object.entries(summary.conditions).map(([each, n]) => [each, badge(each), n]);
    redraw(
      conditions,
      choice('Condition', [['', 'All', summary.nodes.length], ...options], condition, next =>
        show({ condition: next, offset: 0 }),
      ),
    );
    redraw(
      list,
      nodes.length === 0
        ? empty('No nodes match')
        : table(
            ['Node', 'Condition', 'Agent', 'Replicas', 'Detail'],
            nodes.slice(offset, offset + PAGE).map(row),
            'linked',
          ),
      pager(offset, PAGE, nodes.length, next => show({ offset: next })),
    );
  }

  view.append(
    deploymentHead(id, 'nodes', signal, summary => show({ summary })),
    h(
      'div',
      { class: 'toolbar' },
      searchBox('Find a node or an agent', '', text => show({ text: text.trim().toLowerCase(), offset: 0 })),
      conditions,
    ),
    list,
  );
}
