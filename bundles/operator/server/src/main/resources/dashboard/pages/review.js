import { api, get, post } from '../api.js';
import { awaited, code, muted, notice, problem } from '../parts/blocks.js';
import { deploymentHead } from '../parts/deployment.js';
import { files } from '../parts/diff.js';
import { h, redraw } from '../parts/dom.js';
import { person, visible } from '../parts/text.js';

function scope({ sinceLast, files: changes }) {
  if (!sinceLast) return 'in full';
  return changes.length === 0 ? 'as it was last approved here' : 'compared with what was last approved here';
}

function subgraph(review) {
  return [
    h(
      'div',
      { class: 'row' },
      h('h2', {}, review.agent),
      review.digest &&
        muted('subgraph ', h('code', { title: review.digest }, review.digest.slice(0, 16)), ', ', scope(review)),
    ),
    !review.digest && notice('bad', 'All its nodes are deleted.'),
    Object.entries(review.sends).map(([to, values]) =>
      notice('warn', 'It sends ', h('b', {}, to), ' these values: ', code(visible(values.join(', ')))),
    ),
    review.digest && files(review.files),
  ];
}

/** The verdict names the digests that are on the screen, and the server signs no others. */
function verdict(id, { revision, author, reviews }) {
  const digests = Object.fromEntries(reviews.map(review => [review.agent, review.digest]));
  const reason = h('input', {
    'aria-label': 'Reason for rejecting',
    'placeholder': 'Reason, if you reject it',
    'maxlength': 500,
  });
  const outcome = h('div', { role: 'status', tabindex: -1 });
  const controls = h(
    'fieldset',
    { class: 'row' },
    h('p', {}, h('b', {}, `Revision ${revision}`), ' ', muted(`by ${person(author)}`)),
    reason,
    h('button', { class: 'button bad', type: 'button', onclick: () => give('reject', 'Rejected') }, 'Reject'),
    h(
      'button',
      { class: 'button primary', type: 'button', onclick: () => give('approve', 'Approved') },
      'Approve and sign',
    ),
  );

  async function give(decision, done) {
    controls.disabled = true;
    try {
      const { agents, stillNeeds } = await post(api`deployments/${id}/${decision}`, {
        revision,
        digests,
        reason: reason.value,
      });
      controls.hidden = true;
      redraw(
        outcome,
        notice(
          'good',
          `${done} revision ${revision} for ${agents.join(', ')}.`,
          stillNeeds.map(what => ` The policies also ask for ${what}.`),
        ),
      );
    } catch (failure) {
      redraw(outcome, problem(failure));
    }
    controls.disabled = false;
    outcome.focus();
  }

  return h('div', { class: 'card verdict' }, outcome, controls);
}

export function reviewPage(view, { parts: { id }, signal }) {
  const stale = h('div', { role: 'status' });
  let shown = null;
  view.append(
    deploymentHead(id, 'review', signal, ({ revision }) =>
      redraw(
        stale,
        shown !== null &&
          revision > shown &&
          notice(
            'warn',
            `Revision ${revision} has taken the place of this one. `,
            h('button', { class: 'button', type: 'button', onclick: () => location.reload() }, 'Review it'),
          ),
      ),
    ),
    stale,
    awaited(get(api`deployments/${id}/review`, signal), all => {
      shown = all.revision;
      return [all.reviews.map(subgraph), verdict(id, all)];
    }),
  );
}
