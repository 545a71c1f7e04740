import { claudeDriver } from './claude/driver';
import { codexDriver } from './codex/driver';
import type { Driver } from './driver';
import type { AgentId } from './turn';

export const DRIVERS: Record<AgentId, Driver> = { claude: claudeDriver, codex: codexDriver };
