import { empty, muted, notice, table } from '../parts/blocks.js';
import { deploymentHead } from '../parts/deployment.js';
import { h, redraw } from '../parts/dom.js';
import { number } from '../parts/text.js';

const PARTS = { surplus: 'is to stop', bids: 'undecided', unmatched: 'does not match' };

function lot({ agent, group, count, needs, coordinator, term, shortfall, instances, more }) {
  const name = instance => `${agent.split('@')[0]}/${instance}`;
  const row = ({ instance, online, part, price, refusal, figures }) => [
    name(instance),
    [PARTS[part] || part, !online && muted(' (offline)')],
    price === null ? '' : number(price),
    [refusal, figures].filter(Boolean).join(': '),
  ];
  return h(
    'section',
    { class: 'stack' },
    h('h2', {}, `${group || 'The nodes'} on ${agent}`),
    muted(
      count ? `${count} of its instances` : 'All instances',
      needs && `, each with ${needs}`,
      coordinator && `. Coordinator ${name(coordinator)}, term ${term}`,
    ),
    shortfall && notice('warn', shortfall),
    table(['Instance', 'Part', 'Price', 'Why'], instances.map(row)),
    more > 0 && muted(`and ${number(more)} more instances`),
  );
}

/** Who holds the work of each group with a count or needs, and why. Those that are short of holders come first. */
export function placementPage(view, { parts: { id }, signal }) {
  const list = h('div', { class: 'stack' });
  const draw = ({ placements, placementCount }) =>
    redraw(
      list,
      placements.length === 0 ? empty('Nothing is placed', 'No group has a count or needs.') : placements.map(lot),
      placementCount > placements.length && muted(`and ${number(placementCount - placements.length)} more placements`),
    );
  view.append(deploymentHead(id, 'placement', signal, draw), list);
}
