// Unified diffs, as the API gives them.
import { h } from './dom.js';
import { count, number, visible } from './text.js';

const OPEN_LINES = 3000;
const LINES_AT_ONCE = 3000;
const HUNK = /^@@ -(\d+)\S* \+(\d+)/;
const KINDS = { '+': 'added', '-': 'removed', ' ': 'same' };

function numbered(diff) {
  let [before, after] = [0, 0];
  return diff.map(line => {
    const hunk = HUNK.exec(line);
    const kind = KINDS[line[0]];
    if (hunk) [before, after] = [Number(hunk[1]), Number(hunk[2])];
    return kind
      ? {
          kind,
          before: kind !== 'added' && before++,
          after: kind !== 'removed' && after++,
          sign: line[0],
          text: line.slice(1),
        }
      : { kind: hunk ? 'hunk' : 'remark', text: line };
  });
}

function row({ kind, before, after, sign, text }) {
  return h(
    'div',
    { class: `line ${kind}` },
    h('i', {}, before),
    h('i', {}, after),
    h('b', {}, sign),
    h('span', {}, visible(text)),
  );
}

/** Lines are drawn once they are asked for, since a file may have a great many. */
function file({ path, diff }, open) {
  const lines = numbered(diff);
  const body = h('div', { class: 'lines' });
  const more = h('button', { class: 'button', type: 'button', onclick: draw });
  function draw() {
    body.append(...lines.slice(body.childElementCount, body.childElementCount + LINES_AT_ONCE).map(row));
    more.hidden = body.childElementCount === lines.length;
    more.textContent = `Show more: ${count(lines.length - body.childElementCount, 'line')} to go`;
  }
  const tally = (kind, sign) => {
    const n = lines.filter(line => line.kind === kind).length;
    return n > 0 && h('span', { class: `tally ${kind}` }, sign + number(n));
  };
  if (open) draw();
  return h(
    'details',
    { class: 'card file', open, ontoggle: () => body.childElementCount === 0 && draw() },
    h('summary', {}, h('code', {}, visible(path)), tally('added', '+'), tally('removed', '−')),
    body,
    more,
  );
}

export function files(changes) {
  let shown = 0;
  return changes.map(change => file(change, (shown += change.diff.length) <= OPEN_LINES));
}
