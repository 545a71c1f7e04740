import type { Profile } from '../profile';
import { claudeDialect } from './hooks/dialect';

export const claudeProfile: Profile = {
  name: 'Claude Code',
  hooks: claudeDialect,
};
