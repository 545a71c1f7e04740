import type { Store } from '../session/store';
import type { SharedSettings } from '../workspace/shared-settings';
import type { Environment } from '../workspace/state-folder';

/** One project as a turn sees it, whether the editor, `prpt` or a hook runs that turn. */
export interface Checkout {
  /** The project's root. Stored paths are relative to it. */
  folder: string;
  stateFolder: string;
  env: Environment;
  store: Store;
  settings: SharedSettings;
}
