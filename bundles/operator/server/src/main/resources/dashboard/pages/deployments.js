import { api } from '../api.js';
import { code, empty, heading, live, muted, table } from '../parts/blocks.js';
import { byline } from '../parts/deployment.js';
import { h } from '../parts/dom.js';
import { repository } from '../parts/repository.js';
import { badge, meter, spelledOut } from '../parts/states.js';
import { count, href, number, sum } from '../parts/text.js';

const CALM = ['deployed', 'undeployed'];
const UNDER_WAY = ['pending', 'deploying', 'undeploying', 'awaiting-approval'];

function figures(all) {
  const among = states => all.filter(each => states.includes(each.state)).length;
  const figure = (tone, n, title) =>
    h('div', { class: `card figure ${n > 0 ? tone : 'idle'}` }, h('span', {}, title), h('b', {}, number(n)));
  return h(
    'div',
    { class: 'figures' },
    figure('good', among(['deployed']), 'Deployed'),
    figure('busy', among(UNDER_WAY) - among(['awaiting-approval']), 'Under way'),
    figure('ask', among(['awaiting-approval']), 'Awaiting approval'),
    figure('bad', all.length - among(CALM) - among(UNDER_WAY), 'Need attention'),
  );
}

const twoLines = (first, second) => h('span', { class: 'two-lines' }, h('span', {}, first), muted(second));

function row({ id, state, error, revision, latest, agents, conditions }) {
  const name = h('a', { class: 'name', href: href(['deployments', id]) }, id);
  if (error) return [name, badge(state), error, '', ''];
  const own = agents.filter(agent => agent.own);
  const [online, instances] = ['online', 'instances'].map(field => sum(own.map(agent => agent[field])));
  return [
    name,
    badge(state),
    twoLines(meter(conditions), spelledOut(conditions) || 'none yet'),
    twoLines(
      count(agents.length, 'agent'),
      own.length > 0 ? `${number(online)} of ${count(instances, 'instance')} online` : 'of other organisations',
    ),
    twoLines(`Revision ${revision}`, latest ? byline(latest) : id.split('@')[1]),
  ];
}

const urgency = ({ state }) => CALM.indexOf(state) + (UNDER_WAY.includes(state) ? 0.5 : 0);

export function deploymentsPage(view, { signal }) {
  view.append(
    heading('Deployments', 'Your own, and those of other organisations on your agents.'),
    repository(signal),
    live(api`deployments`, signal, all =>
      all.length === 0
        ? empty('Nothing is deployed yet', 'Merge a commit, or run ', code('tutti deploy MODEL --name ID'))
        : [
            figures(all),
            table(
              ['Deployment', 'State', 'Nodes', 'Agents', 'Latest'],
              all.sort((one, other) => urgency(one) - urgency(other)).map(row),
              'linked',
            ),
          ],
    ),
  );
}
