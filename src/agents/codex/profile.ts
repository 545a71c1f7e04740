import type { Profile } from '../profile';
import { codexDialect } from './hooks/dialect';

export const codexProfile: Profile = {
  name: 'Codex',
  hooks: codexDialect,
};
