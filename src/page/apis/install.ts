import { installTimers } from '../runtime/timers.ts';
import { installAddresses } from './addresses.ts';
import { installCanvas } from './canvas.ts';
import { installDatabase } from './database.ts';
import { installDevClient } from './dev-client.ts';
import { installDevice } from './device.ts';
import { installEvents } from './events.ts';
import { installFetch } from './fetch.ts';
import { installHandlers } from './handlers.ts';
import { installImports } from './imports.ts';
import { installObservers } from './observers.ts';
import { installPixels } from './pixels.ts';
import { installPresence } from './presence.ts';
import { installPromises } from './promises.ts';
import { installRequests } from './requests.ts';
import { installSockets } from './sockets.ts';
import { installUncovered } from './uncovered.ts';
import { installWebgl } from './webgl.ts';
import { installWorkers } from './workers.ts';

/** The APIs that pages and workers both have. */
export function installCommonApis(): void {
  // First, since the others patch what it adds.
  installPresence();
  installAddresses();
  installCanvas();
  installDatabase();
  installDevClient();
  installDevice();
  installEvents();
  installFetch();
  installHandlers();
  installImports();
  installObservers();
  installPixels();
  installPromises();
  installRequests();
  installSockets();
  installTimers();
  installUncovered();
  installWebgl();
  installWorkers();
}
