import type { ModLaunch } from '../channel/letters';

declare const LAUNCH: ModLaunch;

export const launch = LAUNCH;
