// A page is a function of its element and { parts, query, signal }. The signal fires when the reader leaves it.
import { approvalsPage } from './pages/approvals.js';
import { deploymentsPage } from './pages/deployments.js';
import { devicePage, devicesPage } from './pages/devices.js';
import { fleetPage } from './pages/fleet.js';
import { historyPage } from './pages/history.js';
import { nodesPage } from './pages/nodes.js';
import { placementPage } from './pages/placement.js';
import { reviewPage } from './pages/review.js';
import { topologyPage } from './pages/topology.js';

/** A route's first step is its section. `count` reads a number off /api/overview; `urgent` makes it stand out. */
export const SECTIONS = [
  { step: 'deployments', title: 'Deployments', count: overview => overview.deployments },
  { step: 'fleet', title: 'Fleet', count: overview => overview.instances },
  { step: 'devices', title: 'Devices', count: () => 0 },
  { step: 'approvals', title: 'Approvals', count: overview => overview.approvals, urgent: true },
];

export const ROUTES = {
  'deployments': deploymentsPage,
  'deployments/:id': topologyPage,
  'deployments/:id/nodes': nodesPage,
  'deployments/:id/placement': placementPage,
  'deployments/:id/history': historyPage,
  'deployments/:id/review': reviewPage,
  'fleet': fleetPage,
  'devices': devicesPage,
  'devices/:id/:device': devicePage,
  'approvals': approvalsPage,
};
