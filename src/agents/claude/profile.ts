import type { Profile } from '../profile';
import { claudeDialect } from './hooks/dialect';

export const claudeProfile: Profile = {
  name: 'Claude Code',
  aliases: ['claude-code'],
  install: {
    oldest: '2.1.287',
    npm: '@anthropic-ai/claude-code',
    winget: 'Anthropic.ClaudeCode',
    scoop: 'claude-code',
    ownFolders: ['.claude/local'],
    extension: { id: 'anthropic.claude-code', programs: 'resources/native-binary' },
  },
  loginCommand: 'claude auth login',
  commandVariable: 'CLAUDECODE',
  escapeQuoted: (text) => text,
  bytesPerToken: 3,
  firstRequestTokens: 25_000,
  prefersSmallThreads: false,
  rolloverByHand: 'set rollover to auto and run prpt install-hook --global',
  hooks: claudeDialect,
};
