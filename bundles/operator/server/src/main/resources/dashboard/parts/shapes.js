// The frames, cards and wires of a topology, in SVG.
import { redraw, svg } from './dom.js';
import { icon } from './icons.js';
import { lookOf, spelledOut } from './states.js';
import { number, sum, words } from './text.js';

const CORNER = 10;

function clipped(text, room, perLetter) {
  const most = Math.floor(room / perLetter);
  return text.length > most ? `${text.slice(0, most - 1)}…` : text;
}

const at = ({ x, y }) => `translate(${x} ${y})`;

function roundedPath(points) {
  const towards = ([x, y], [toX, toY]) => {
    const share = Math.min(0.5, CORNER / (Math.hypot(toX - x, toY - y) || 1));
    return [x + (toX - x) * share, y + (toY - y) * share];
  };
  return points
    .map((point, i) => {
      if (i === 0) return `M${point}`;
      if (i === points.length - 1) return `L${point}`;
      return `L${towards(point, points[i - 1])}Q${point} ${towards(point, points[i + 1])}`;
    })
    .join('');
}

export function arrowhead() {
  return svg(
    'marker',
    {
      id: 'arrowhead',
      viewBox: '0 0 8 8',
      refX: 8,
      refY: 4,
      markerWidth: 8,
      markerHeight: 8,
      markerUnits: 'userSpaceOnUse',
      orient: 'auto',
    },
    svg('path', { d: 'M0 0.5L8 4L0 7.5z' }),
  );
}

export function wire({ source, requirement, target, crossesAgents, points }) {
  return svg(
    'path',
    { 'class': crossesAgents ? 'wire across' : 'wire', 'd': roundedPath(points), 'marker-end': 'url(#arrowhead)' },
    source && svg('title', {}, `${source} → ${target} (${requirement})`),
  );
}

export function frame(place) {
  const status = svg('text', { class: 'status', x: 18, y: 44 });
  return {
    box: svg('rect', { class: 'frame', x: place.x, y: place.y, width: place.width, height: place.height, rx: 14 }),
    title: svg(
      'g',
      { class: 'frame-title', transform: at(place) },
      svg('text', { class: 'name', x: 18, y: 27 }, clipped(place.name, place.width - 30, 7.2)),
      status,
    ),
    update(agent) {
      if (!agent) status.textContent = '';
      else if (agent.awaitsApproval) status.textContent = 'awaiting approval';
      else if (!agent.own) status.textContent = `another organisation's`;
      else if (agent.instances === 1) status.textContent = agent.online ? 'online' : 'offline';
      else status.textContent = `${number(agent.online)} of ${number(agent.instances)} online`;
    },
  };
}

function caption({ condition, state, replicas }) {
  const total = sum(Object.values(replicas));
  if (total > 1) return `${number(replicas[condition] || 0)}${total < 100 ? `/${total}` : ''} ${words(condition)}`;
  return condition === 'working' ? state : words(condition);
}

function shares(replicas, { width, height }) {
  const total = sum(Object.values(replicas));
  let x = 48;
  return (
    total > 1 &&
    Object.entries(replicas)
      .reverse()
      .map(([condition, n]) => {
        const length = ((width - 62) * n) / total;
        x += length;
        return svg('rect', {
          class: `share ${lookOf(condition).tone}`,
          x: x - length,
          y: height - 9,
          width: Math.max(2, length),
          height: 3,
        });
      })
  );
}

export function card(place) {
  const element = svg('g', { 'transform': at(place), 'role': 'button', 'tabindex': -1, 'data-node': place.name });
  let shown = '';
  return {
    place,
    element,
    /** With no news of it, a node is either one that no agent of these runs, or one that has not been begun. */
    update(news = { condition: place.agent ? 'waiting' : 'outside', replicas: {} }) {
      if (shown === JSON.stringify(news)) return;
      shown = JSON.stringify(news);
      const { tone, symbol } = lookOf(news.condition);
      const label = [place.name, place.agent, spelledOut(news.replicas) || news.condition, news.detail]
        .filter(Boolean)
        .join(', ');
      element.setAttribute('class', `node ${tone}`);
      element.setAttribute('aria-label', label);
      element.dataset.condition = news.condition;
      redraw(
        element,
        svg('title', {}, `${label}\n${place.type}`),
        svg('rect', { class: 'ring', x: -4, y: -4, width: place.width + 8, height: place.height + 8, rx: 14 }),
        svg('rect', { class: 'body', width: place.width, height: place.height, rx: 10 }),
        svg('circle', { cx: 26, cy: place.height / 2, r: 14 }),
        icon(symbol, { x: 18, y: place.height / 2 - 8 }),
        svg('text', { class: 'name', x: 48, y: 24 }, clipped(place.name, place.width - 56, 7.8)),
        svg('text', { class: 'state', x: 48, y: 41 }, clipped(caption(news), place.width - 52, 6)),
        shares(news.replicas, place),
      );
    },
  };
}
