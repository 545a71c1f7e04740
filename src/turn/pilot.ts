import type { SessionStore } from '../session/session';
import type { SharedSettings } from '../workspace/shared-settings';
import type { Checkout } from '../workspace/snapshots/reference';

/** One workspace folder as a turn sees it. The editor and `prpt` each supply their own store and settings. */
export interface Pilot extends Checkout {
  store: SessionStore;
  settings: SharedSettings;
}
