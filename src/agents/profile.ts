import type { HookDialect } from './hooks/dialect';

/** What is known of an agent without its driver. The hooks load it, so it may load no package. */
export interface Profile {
  name: string;
  hooks: HookDialect;
}
