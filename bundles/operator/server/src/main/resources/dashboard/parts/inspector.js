// One node: how its replicas are doing and what they wait for, its values and its log.
import { api, get, watch } from '../api.js';
import { awaited, code, loading, muted, problem, table } from './blocks.js';
import { h, redraw } from './dom.js';
import { icon } from './icons.js';
import { badge } from './states.js';
import { count, visible, who } from './text.js';

// eslint-disable-next-line no-control-regex
const COLOURS = /\x1b\[[0-9;]*m|\r(?=\n)/g;

const output = text => h('pre', { class: 'output', tabindex: 0 }, visible(text.replace(COLOURS, '')));

function group(news) {
  const { failure } = news;
  return h(
    'li',
    {},
    h('div', { class: 'row' }, badge(news.condition), muted(who(news))),
    news.relationship && h('p', {}, 'Relationship ', code(news.relationship)),
    news.running && h('p', {}, 'Running ', code(news.running)),
    news.waitingFor && h('p', {}, h('b', {}, 'Waiting for '), news.waitingFor),
    news.note && news.note !== news.condition && h('p', {}, news.note),
    failure && h('p', {}, h('b', {}, `${failure.operation} failed: `), failure.message),
    failure && failure.output && output(failure.output),
  );
}

function valueTable({ values, trouble }) {
  const shown = value => (value === null ? muted('–') : code(visible(value)));
  return [
    trouble && muted(trouble),
    values.length === 0
      ? muted('It has none.')
      : table(
          ['Name', 'Wanted', 'Actual'],
          values.map(each => [
            each.name,
            shown(each.wanted),
            each.differs ? h('span', { class: 'differs warn' }, icon('alert'), shown(each.actual)) : shown(each.actual),
          ]),
          'values',
        ),
  ];
}

function logText({ text }) {
  const element = text ? output(text) : muted('It is empty.');
  requestAnimationFrame(() => element.scrollTo(0, element.scrollHeight));
  return element;
}

export function inspector(id, { name, type, agent }, signal, onClose) {
  const [replicas, values, log] = [0, 1, 2].map(() => h('div', {}, loading()));
  const instance = h('input', { placeholder: 'any', list: 'instances', onchange: ask });
  const names = h('datalist', { id: 'instances' });
  const picker = h('label', { class: 'muted', hidden: true }, 'of instance ', instance, names);
  let lastState = null;

  // These cross the gateway's link, so they are asked for only when there is a reason.
  function ask() {
    const about = what => get(api`deployments/${id}/nodes/${name}/${what}?instance=${instance.value.trim()}`, signal);
    redraw(values, awaited(about('values'), valueTable));
    redraw(log, awaited(about('logs'), logText));
  }

  function show(node) {
    redraw(
      replicas,
      h('ul', { class: 'groups' }, node.groups.map(group)),
      node.groupsLeftOut > 0 && muted(`and ${count(node.groupsLeftOut, 'rarer state')}`),
    );
    redraw(
      names,
      [...new Set(node.groups.flatMap(each => each.instances))].map(value => h('option', { value })),
    );
    picker.hidden = node.replicas === 1;
    if (lastState === null && node.replicas > 1 && node.groups[0].condition !== 'offline')
      instance.value = node.groups[0].instances[0] || '';
    const state = node.replicas === 1 ? `${node.groups[0].condition} ${node.groups[0].state}` : 'many';
    if (state !== lastState) ask();
    lastState = state;
  }

  function fail(failure) {
    redraw(replicas, problem(failure));
    [values, log].forEach(part => redraw(part, muted('–')));
    lastState = null;
  }

  const tool = (label, symbol, onclick) =>
    h('button', { 'class': 'tool', 'type': 'button', 'title': label, 'aria-label': label, onclick }, icon(symbol));
  if (agent) watch(() => api`deployments/${id}/nodes/${name}`, signal, show, fail);
  return h(
    'aside',
    { 'class': 'inspector', 'aria-label': `Node ${name}`, 'tabindex': -1 },
    h(
      'header',
      {},
      h('div', {}, h('h2', {}, name), h('p', { class: 'muted' }, type)),
      agent && tool('Read values and log again', 'again', ask),
      tool('Close', 'cross', onClose),
    ),
    agent
      ? [
          h('section', {}, replicas),
          h('section', {}, h('div', { class: 'row' }, h('h3', {}, 'Values'), picker), values),
          h('section', {}, h('h3', {}, 'Log'), log),
        ]
      : h(
          'section',
          {},
          muted('None of the agents shown here runs it. Other nodes only read its values or wait for it.'),
        ),
  );
}
