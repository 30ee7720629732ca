import { api, poll } from '../api.js';
import { choice, code, empty, heading, loading, muted, notice, pager, problem, searchBox, table } from '../parts/blocks.js';
import { h, redraw } from '../parts/dom.js';
import { plot } from '../parts/plot.js';
import { badge } from '../parts/states.js';
import { ago, href, remember, visible, who } from '../parts/text.js';

const PAGE = 50;
const MOST_IN_A_ROW = 4;
const LIST_EVERY = 3000;
// A gateway keeps one point for this long.
const DEVICE_EVERY = 5000;

const gatewayOf = twin => who({ agent: twin.agent, count: 1, instances: twin.instance ? [twin.instance] : [] });

function amount(side, { unit }) {
  if (side === null) return muted('–');
  return h('bdi', {}, visible(String(side)), unit && [' ', muted(visible(unit))]);
}

function wantedOf(value) {
  return [
    amount(value.wanted, value),
    value.wantedBy === 'override' && badge('awaiting-approval', 'override'),
    value.wantedBy === 'gateway' && badge('outside', 'set on the gateway'),
    value.pending && badge('pending'),
  ];
}

const reportedOf = value => [amount(value.reported, value), value.differs && badge('drifted', 'differs')];
const cell = content => h('span', { class: 'amount' }, content);

function listRow(twin) {
  const urgency = value => Number(value.differs || value.pending);
  const values = twin.values.toSorted((one, other) => urgency(other) - urgency(one)).slice(0, MOST_IN_A_ROW);
  const lines = draw => h('div', { class: 'amounts' }, values.map(value => cell(draw(value))));
  const more = twin.values.length - values.length;
  const instance = twin.instance && gatewayOf(twin);
  return [
    h(
      'span',
      { class: 'two-lines' },
      h('a', { class: 'name', href: href(['devices', twin.deployment, twin.device], { instance }) }, visible(twin.device)),
      muted(twin.deployment, ' on ', gatewayOf(twin), more > 0 && `, ${more} more values`),
    ),
    h('span', { class: 'row', title: twin.note }, badge(twin.state), twin.source === 'last-known' && badge('offline', 'gateway offline')),
    lines(value => visible(value.name)),
    lines(wantedOf),
    lines(reportedOf),
    lines(value => value.reportedAt && muted(ago(value.reportedAt))),
  ];
}

/** All devices, from their gateways' reports. The server searches and pages, so their number costs the page nothing. */
export function devicesPage(view, { query, signal }) {
  const wanted = { q: query.get('q') || '', state: query.get('state') || '', offset: Number(query.get('offset')) || 0 };
  const [states, list] = [h('div', {}), h('div', { class: 'stack' }, loading())];
  let drawn = '';

  function show(page) {
    if (page.twins.length === 0 && wanted.offset > 0) return change({ offset: 0 });
    // Drawing the same again would drop the reader's selection.
    if (drawn === (drawn = JSON.stringify([page, wanted]))) return;
    const options = [
      ['', 'All', page.all],
      ['differs', 'Not as wanted', page.differs],
      ['overridden', 'Overridden', page.overridden],
      ['troubled', 'In trouble', page.troubled],
    ];
    redraw(states, choice('State', options, wanted.state, state => change({ state, offset: 0 })));
    redraw(
      list,
      page.total === 0
        ? empty('No devices match', 'A device is a node of a type derived from ', code('tutti.nodes.Device'))
        : table(['Device', 'State', 'Value', 'Wanted', 'Reported', 'When'], page.twins.map(listRow), 'linked devices'),
      pager(wanted.offset, PAGE, page.total, offset => change({ offset })),
    );
  }

  function fail(failure) {
    drawn = '';
    redraw(list, problem(failure));
  }

  const path = () => api`twins?q=${wanted.q}&state=${wanted.state}&offset=${wanted.offset}&limit=${PAGE}`;
  const refresh = poll(path, LIST_EVERY, signal, show, fail);

  function change(next) {
    remember(['devices'], Object.assign(wanted, next));
    refresh();
  }

  const search = searchBox('Find a device, a gateway or a deployment', wanted.q, q => change({ q, offset: 0 }));
  view.append(
    heading('Devices', 'What is wanted of each, beside what it has reported.'),
    h('div', { class: 'toolbar' }, search, states),
    list,
  );
}

function valueRow(value) {
  const access = `${value.writable ? 'read-write' : 'read-only'} ${value.type}${value.range ? `, ${value.range}` : ''}`;
  return [
    h('span', { class: 'two-lines' }, h('span', { class: 'name' }, visible(value.name)), muted(visible(access))),
    cell(wantedOf(value)),
    cell(reportedOf(value)),
    value.reportedAt && ago(value.reportedAt),
  ];
}

function plots(twin) {
  const drawn = twin.values.filter(value => Object.hasOwn(twin.recent, value.name));
  if (drawn.length > 0) return h('div', { class: 'plots' }, drawn.map(value => plot(value, twin.recent[value.name])));
  return empty(
    'No recent values',
    twin.source === 'live'
      ? 'The device has reported no number since its gateway started.'
      : 'They are kept on the gateway, which tells them only to its own organisation and while it is online.',
  );
}

/** One device behind one gateway, which is asked for as long as the page is in sight. */
export function devicePage(view, { parts: { id, device }, query, signal }) {
  const content = h('div', { class: 'stack' }, loading());
  const show = twin =>
    redraw(
      content,
      h(
        'header',
        { class: 'heading' },
        h('div', { class: 'title' }, h('h1', {}, visible(device)), badge(twin.state)),
        h(
          'p',
          {},
          twin.id && [code(visible(twin.id)), ' '],
          `behind ${gatewayOf(twin)}, in `,
          h('a', { class: 'name', href: href(['deployments', id]) }, id),
        ),
      ),
      twin.note && notice(twin.source === 'last-known' ? 'idle' : 'warn', visible(twin.note)),
      table(['Value', 'Wanted', 'Reported', 'When'], twin.values.map(valueRow), 'device'),
      h('h3', {}, 'Recent values'),
      plots(twin),
    );
  const path = api`deployments/${id}/twins/${device}?instance=${query.get('instance') || ''}`;
  poll(() => path, DEVICE_EVERY, signal, show, failure => redraw(content, heading(device, ''), problem(failure)));
  view.append(content);
}
