import { api } from '../api.js';
import { empty, heading, live, muted, table } from '../parts/blocks.js';
import { h } from '../parts/dom.js';
import { icon } from '../parts/icons.js';
import { href } from '../parts/text.js';

const TITLES = ['Deployment', 'Revision', 'Agents', 'Waits for'];

function row({ id, revision, agents, note, ours }) {
  return [
    h('a', { class: 'name', href: href(ours ? ['deployments', id, 'review'] : ['deployments', id]) }, id),
    revision,
    agents.join(', '),
    muted(note.replace(/^waiting for |: `.*$/g, '')),
  ];
}

export function approvalsPage(view, { signal }) {
  view.append(
    heading('Approvals', 'Nothing of these runs until it has been signed.'),
    live(api`approvals`, signal, all => {
      const [ours, theirs] = [true, false].map(whose => all.filter(each => each.ours === whose).map(row));
      const cue = () => h('span', { 'class': 'cue', 'aria-hidden': 'true' }, 'Review', icon('arrow'));
      return [
        ours.length === 0
          ? empty('Nothing waits for you')
          : table(
              [...TITLES, ''],
              ours.map(cells => [...cells, cue()]),
              'linked',
            ),
        theirs.length > 0 && [h('h3', {}, 'Waiting for other organisations'), table(TITLES, theirs, 'linked')],
      ];
    }),
  );
}
