import type { MemoryMode } from '../session/memory';
import type { NormalizerOptions } from './normalizer';
import type { SessionOptions } from './workspace';

export interface TurnOptions extends NormalizerOptions, SessionOptions {
  toolArg: string[];
  image: string[];
  memory: MemoryMode;
  rollover?: boolean;
  dryRun?: boolean;
  showSpec?: boolean;
  passThrough?: boolean;
  letSlmAnswer?: boolean;
  auto?: boolean;
  verify?: boolean;
  verifyCommand?: string;
  verifyRetries: number;
  verifyTimeout: number;
  json?: boolean;
}
