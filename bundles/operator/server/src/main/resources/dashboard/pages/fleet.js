import { api, watch } from '../api.js';
import {
  choice,
  code,
  empty,
  heading,
  loading,
  muted,
  notice,
  pager,
  problem,
  searchBox,
  table,
} from '../parts/blocks.js';
import { h, redraw } from '../parts/dom.js';
import { badge } from '../parts/states.js';
import { remember } from '../parts/text.js';

const PAGE = 50;

export function fleetPage(view, { query, signal }) {
  const wanted = { q: query.get('q') || '', state: query.get('state') || '', offset: Number(query.get('offset')) || 0 };
  const [states, list] = [h('div', {}), h('div', { class: 'stack' }, loading())];

  // What plugins tell of themselves is long, and the same everywhere. A search still finds it.
  const facts = all =>
    h(
      'span',
      { class: 'facts' },
      Object.entries(all)
        .filter(([name]) => !name.startsWith('plugin.'))
        .map(([name, value]) => h('span', {}, muted(name), ' ', value)),
    );

  const row = item => [
    h('span', { class: 'name' }, item.name),
    code(item.instance),
    badge(item.online ? 'online' : 'offline'),
    [item.trouble && notice('bad', item.trouble), facts(item.facts)],
  ];

  function show({ total, online, offline, troubled, instances }) {
    if (instances.length === 0 && wanted.offset > 0) {
      change({ offset: 0 });
      return;
    }
    const options = [
      ['', 'All', online + offline],
      ['online', 'Online', online],
      ['offline', 'Offline', offline],
      ['troubled', 'In trouble', troubled],
    ];
    redraw(
      states,
      choice('State', options, wanted.state, state => change({ state, offset: 0 })),
    );
    redraw(
      list,
      total === 0
        ? empty('No instances match', 'Search for words, or with a filter such as ', code('(&(site=berlin)(cores>=2))'))
        : table(['Agent', 'Instance', 'State', 'Facts'], instances.map(row), 'fleet'),
      pager(wanted.offset, PAGE, total, offset => change({ offset })),
    );
  }

  const path = () => api`instances?q=${wanted.q}&state=${wanted.state}&offset=${wanted.offset}&limit=${PAGE}`;
  const refresh = watch(path, signal, show, failure => redraw(list, problem(failure)));

  function change(next) {
    remember(['fleet'], Object.assign(wanted, next));
    refresh();
  }

  view.append(
    heading('Fleet', `Your organisation's gateways and servers.`),
    h(
      'div',
      { class: 'toolbar' },
      searchBox('Words, or an LDAP filter such as (site=berlin)', wanted.q, q => change({ q, offset: 0 })),
      states,
    ),
    list,
  );
}
