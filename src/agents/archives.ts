// Hooks load this, so it imports no driver.
import type { Archive } from './archive';
import { claudeArchive } from './claude/transcript/archive';
import { codexArchive } from './codex/transcript/archive';
import type { AgentId } from './turn';

export const ARCHIVES: Record<AgentId, Archive> = { claude: claudeArchive, codex: codexArchive };
