// A topology that the server has laid out. It is one stop for the Tab key; the arrow keys go from node to node.
import { h, redraw, svg } from './dom.js';
import { arrowhead, card, frame, wire } from './shapes.js';
import { viewport } from './viewport.js';

const DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

function nearest(cards, from, [dx, dy]) {
  const distance = ({ place }) => {
    const [x, y] = [place.x - from.x, place.y - from.y];
    const ahead = x * dx + y * dy;
    return ahead > 0 ? ahead + 2 * Math.abs(x * dy + y * dx) : Infinity;
  };
  return cards.reduce((best, each) => (distance(each) < (best ? distance(best) : Infinity) ? each : best), null);
}

export function graph(signal, onChoice) {
  const scene = svg('g', {});
  const stage = svg(
    'svg',
    { 'class': 'stage', 'role': 'group', 'aria-label': 'Topology. The arrow keys go from node to node.' },
    svg('defs', {}, arrowhead()),
    scene,
  );
  const camera = viewport(stage, scene, signal);
  let cards = new Map();
  let frames = new Map();
  let wires = [];
  let entry = null;

  function enterAt(next) {
    if (entry) entry.element.setAttribute('tabindex', -1);
    entry = next;
    if (entry) entry.element.setAttribute('tabindex', 0);
  }

  function focus(name) {
    if (!cards.has(name)) return;
    cards.get(name).element.focus({ preventScroll: true });
    camera.reveal(cards.get(name).place);
  }

  const cardAt = ({ target }) => target.closest('[data-node]') && cards.get(target.closest('[data-node]').dataset.node);
  stage.addEventListener('focusin', event => cardAt(event) && enterAt(cardAt(event)));
  stage.addEventListener('click', event => cardAt(event) && onChoice(cardAt(event).place.name));
  stage.addEventListener('keyup', event => event.key === 'Tab' && cardAt(event) && camera.reveal(cardAt(event).place));
  stage.addEventListener('keydown', event => {
    const here = cardAt(event);
    if (here && DIRECTIONS[event.key] && !event.altKey) {
      event.preventDefault();
      focus((nearest([...cards.values()], here.place, DIRECTIONS[event.key]) || here).place.name);
    } else if (here && (event.key === 'Enter' || event.key === ' ')) {
      event.preventDefault();
      onChoice(here.place.name);
    }
  });

  return {
    element: h('div', { class: 'graph' }, stage, camera.buttons),
    focus,
    placeOf: name => cards.has(name) && cards.get(name).place,

    draw(layout) {
      const last = entry && entry.place.name;
      const hadFocus = scene.contains(document.activeElement);
      cards = new Map(layout.nodes.map(place => [place.name, card(place)]));
      frames = new Map(layout.agents.map(place => [place.name, frame(place)]));
      wires = layout.relationships.map(each => ({ ...each, element: wire(each) }));
      redraw(
        scene,
        [...frames.values()].map(each => each.box),
        wires.map(each => each.element),
        [...cards.values()].map(each => each.element),
        [...frames.values()].map(each => each.title),
      );
      enterAt(cards.get(last) || cards.values().next().value);
      camera.resize(layout);
      if (hadFocus && entry) entry.element.focus({ preventScroll: true });
    },

    update(summary) {
      const nodes = new Map(summary.nodes.map(node => [node.name, node]));
      cards.forEach((each, name) => each.update(nodes.get(name)));
      const agents = new Map(summary.agents.map(agent => [agent.name, agent]));
      frames.forEach((each, name) => each.update(agents.get(name)));
    },

    select(name) {
      cards.forEach((each, own) => each.element.setAttribute('aria-pressed', own === name));
      wires.forEach(each =>
        each.element.classList.toggle('near', Boolean(name) && [each.source, each.target].includes(name)),
      );
      if (cards.has(name)) camera.reveal(cards.get(name).place);
    },

    /** Dims the nodes that do not pass a test of name and condition, and returns the names of the rest. */
    highlight(test) {
      return [...cards]
        .filter(([name, { element }]) => !element.toggleAttribute('data-dim', !test(name, element.dataset.condition)))
        .map(([name]) => name);
    },
  };
}
