// The head that all pages of one deployment share.
import { api, watch } from '../api.js';
import { code, loading, notice, problem } from './blocks.js';
import { h, redraw } from './dom.js';
import { badge, lookOf } from './states.js';
import { ago, href, person, who } from './text.js';

const MOST_NOTES = 3;

/** Each has the last step of its route, a title, and maybe says for which deployments it is. */
const TABS = [
  ['', 'Topology'],
  ['nodes', 'Nodes'],
  ['placement', 'Placement', summary => summary.placementCount > 0],
  ['history', 'History', summary => summary.own],
  ['review', 'Review', summary => !summary.own || awaitsUs(summary)],
];

const awaitsUs = summary => summary.agents.some(agent => agent.own && agent.awaitsApproval);

export function byline({ author, time, commit }) {
  return [person(author), ', ', ago(time), commit && [', commit ', code(commit.slice(0, 8))]];
}

const ROLLOUT_TONES = { aborted: 'bad', paused: 'warn', complete: 'warn' };

/** One that is complete is worth a word only if some have failed. */
function rollout({ state, failed, summary }) {
  return (state !== 'complete' || failed > 0) && notice(ROLLOUT_TONES[state] || 'wait', summary);
}

function notes(summary) {
  const lines = summary.notes.slice(0, MOST_NOTES).map(note =>
    notice(
      note.note === 'offline' ? 'idle' : lookOf(note.standing).tone,
      h('b', {}, who(note)),
      ' ',
      note.note.split('`').map((piece, i) => (i % 2 ? code(piece) : piece)),
    ),
  );
  const rest = summary.notes.slice(MOST_NOTES).map(note => `${who(note)}: ${note.note}`);
  return [
    summary.rollout && rollout(summary.rollout),
    lines,
    rest.length > 0 &&
      h('p', { class: 'muted', title: rest.join('\n') }, `and ${rest.length} more, which the nodes show`),
  ];
}

/** Also hands each new summary to the page. */
export function deploymentHead(id, tab, signal, onSummary = () => {}) {
  const element = h('div', { class: 'stack' }, loading());
  watch(
    () => api`deployments/${id}/summary`,
    signal,
    summary => {
      redraw(
        element,
        h(
          'header',
          { class: 'heading tabbed' },
          h(
            'div',
            {},
            h('div', { class: 'title' }, h('h1', {}, id), badge(summary.state)),
            h(
              'p',
              {},
              `Revision ${summary.revision}`,
              summary.latest ? [' by ', byline(summary.latest)] : `, deployed by ${id.split('@')[1]} to your agents`,
            ),
          ),
          h(
            'nav',
            { 'class': 'choice', 'aria-label': 'Deployment' },
            TABS.filter(([step, , applies]) => step === tab || !applies || applies(summary)).map(([step, title]) =>
              h(
                'a',
                { 'href': href(['deployments', id, step].filter(Boolean)), 'aria-current': step === tab && 'page' },
                title,
              ),
            ),
          ),
        ),
        tab !== 'history' && tab !== 'review' && notes(summary),
      );
      onSummary(summary);
    },
    failure => redraw(element, h('header', { class: 'heading' }, h('h1', {}, id)), problem(failure)),
  );
  return element;
}
