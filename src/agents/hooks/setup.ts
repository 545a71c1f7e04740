// What installing and inspecting our hooks needs to know about an agent.
import type { Environment } from '../../workspace/state-folder';
import type { HookEntry, HookScope, Obstacle } from './runtime';

/** The configuration files that hold our entries for a project. */
export interface Installed {
  files: { path: string; scope: HookScope; entries: HookEntry[] }[];
  root: string;
  env: Environment;
}

export interface Hindrance {
  /** We can mend `unapproved`, on the user's yes. */
  state: 'blocked' | 'unapproved';
  obstacle: Obstacle;
}

/** Code of ours that the agent loads from the user's home. */
export interface AddOn {
  install(env: Environment): Promise<void>;
  remove(env: Environment): Promise<void>;
}

export interface HookSetup {
  entries(scope: HookScope, env: Environment, platform?: NodeJS.Platform): HookEntry[];
  workspaceFile(projectRoot: string, env: Environment): Promise<string>;
  globalFile(env: Environment): string;
  acceptsByteOrderMark: boolean;
  /** Whether a launch of ours can bring the hooks along, with nothing installed. */
  comeWithLaunch: boolean;
  /** Why the agent will not run entries that are installed correctly. */
  hindrance(installed: Installed): Promise<Hindrance | null>;
  /** What an organisation's policy takes away where the hooks are not hindered. */
  policyLimits(): Obstacle[];
  /** For an agent that runs a hook only once the user has approved it. `grant` is false if none was waiting. */
  approval: { grant(installed: Installed): Promise<boolean>; withdraw(installed: Installed): Promise<void> } | null;
  /** What rolls a thread over in place when the agent is started by hand. It goes with the global hooks. */
  rollover: AddOn | null;
  /** What asks our question about a typed prompt, and asks the small model from inside the agent. */
  routing?: AddOn;
  /** For the doctor, which plays the agent in a scratch folder. */
  sample: {
    env(scratch: string): Environment;
    /** The agent's own fields of the PostToolUse event of call `id`, which printed `output`. */
    event(id: string, output: string, scratch: string): Promise<object>;
    /** The text that the agent would take from the hook's reply. */
    replacementIn(reply: string): string | undefined;
  };
}
