// Codex runs a hook only after the user has approved it, and `codex exec` skips the others without a word.
import { statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import * as z from 'zod';
import { messageOf } from '../../../workspace/errors';
import type { Environment } from '../../../workspace/state-folder';
import { roleOf } from '../../hooks/runtime';
import type { Hindrance, Installed } from '../../hooks/setup';
import { findAgent } from '../../installed';
import { withServer } from '../server/brief';
import type { Call } from '../server/rpc';
import { globalHooksFile } from './claim';

const REVIEW = 'approve the PromptPilot hooks under "Hooks need review".';

const Problem = z.union([z.string(), z.object({ message: z.string() }).transform(({ message }) => message)]);
const ListedHook = z.object({
  key: z.string(),
  currentHash: z.string(),
  command: z.string().nullish(),
  enabled: z.boolean(),
  trustStatus: z.string(),
});
type ListedHook = z.infer<typeof ListedHook>;
const Listing = z.object({
  hooks: z.array(ListedHook),
  warnings: z.array(Problem).catch([]),
  errors: z.array(Problem).catch([]),
});

interface CodexHooks {
  /** Empty for a project's hooks until the user trusts the folder. */
  hooks: ListedHook[];
  /** Why Codex does not load a hooks.json. */
  problem: string | null;
}

export async function hindrance(installed: Installed): Promise<Hindrance | null> {
  const { files } = installed;
  const blocked = (detail: string, fix: string) => ({ state: 'blocked', obstacle: { detail, fix } }) as const;
  const start = 'Start `codex` in this project';
  let listing: CodexHooks;
  try {
    listing = await rememberedListing(installed);
  } catch (error) {
    return blocked(`Codex did not say whether the hooks are approved: ${messageOf(error)}.`, `${start} and ${REVIEW}`);
  }
  const ours = ownHooks(listing, files);
  if (ours.length === 0) {
    return listing.problem
      ? blocked(`Codex does not load the hooks: ${listing.problem}`, 'Correct the file that Codex names.')
      : blocked('Codex does not trust this folder yet.', `${start}, trust the folder, and ${REVIEW}`);
  }
  // With both scopes installed, either one's entry will do.
  const purposeOf = ({ key, command }: ListedHook): string => `${key.split(':').at(-3)} ${roleOf(command)}`;
  const covers = (hooks: ListedHook[]): boolean =>
    new Set(hooks.map(purposeOf)).size === new Set(ours.map(purposeOf)).size;
  if (covers(ours.filter((hook) => hook.enabled && isApproved(hook)))) return null;
  if (!covers(ours.filter(({ enabled }) => enabled))) {
    return blocked('A PromptPilot hook is switched off in Codex.', `${start}, type /hooks and switch it on.`);
  }
  const fix = `Run \`prpt install-hook --approve${files[0]?.scope === 'global' ? ' --global' : ''}\`, or start \`codex\` and ${REVIEW}`;
  return {
    state: 'unapproved',
    obstacle: { detail: 'Codex skips the hooks until it has your one-time approval.', fix },
  };
}

/** This skips Codex's own review, so it is only for our own commands, and only after the user's explicit yes. */
export async function grant({ files, root, env }: Installed): Promise<boolean> {
  const isGranted = await askCodex(env, async (call) => {
    const waiting = ownHooks(await listHooks(call, root), files).filter((hook) => !isApproved(hook));
    if (waiting.length === 0) return false;
    const value = Object.fromEntries(waiting.map(({ key, currentHash }) => [key, { trusted_hash: currentHash }]));
    await call('config/batchWrite', { edits: [{ keyPath: 'hooks.state', value, mergeStrategy: 'upsert' }] });
    return true;
  });
  return isGranted ?? false;
}

export async function withdraw({ files, root, env }: Installed): Promise<void> {
  await askCodex(env, async (call) => {
    const edits = ownHooks(await listHooks(call, root), files)
      .filter((hook) => isApproved(hook) && files.some(({ path }) => hook.key.startsWith(`${path}:`)))
      .map(({ key }) => ({ keyPath: `hooks.state.${JSON.stringify(key)}`, value: null, mergeStrategy: 'replace' }));
    if (edits.length > 0) await call('config/batchWrite', { edits });
  });
}

/** Null if Codex is not installed. */
async function askCodex<Result>(env: Environment, ask: (call: Call) => Promise<Result>): Promise<Result | null> {
  const executable = await findAgent('codex', env);
  return executable ? withServer(executable, env, ask) : null;
}

async function listHooks(call: Call, folder: string): Promise<CodexHooks> {
  const reply = z.object({ data: z.tuple([Listing]) }).safeParse(await call('hooks/list', { cwds: [folder] }));
  if (!reply.success) throw new Error('`codex app-server` gave no list of hooks');
  const [{ hooks, errors, warnings }] = reply.data.data;
  return { hooks, problem: [...errors, ...warnings].find((text) => text.includes('hooks.json')) ?? null };
}

function isApproved({ trustStatus }: ListedHook): boolean {
  return ['trusted', 'managed'].includes(trustStatus);
}

/** Those whose command is exactly one that we would write. */
function ownHooks({ hooks }: CodexHooks, files: Installed['files']): ListedHook[] {
  const commands = files.flatMap(({ entries }) => entries.map(({ handler }) => handler.command));
  return hooks.filter(({ command }) => command && commands.includes(command));
}

const listings = new Map<string, { version: string; listing: CodexHooks }>();

/** Asking starts a process, so the answer is kept until one of the files that decide it changes. */
async function rememberedListing({ files, root, env }: Installed): Promise<CodexHooks> {
  const configs = [dirname(globalHooksFile(env)), join(root, '.codex')].map((folder) => join(folder, 'config.toml'));
  const version = [...configs, ...files.map(({ path }) => path)]
    .map((path) => `${path} ${statSync(path, { throwIfNoEntry: false })?.mtimeMs}`)
    .join();
  const known = listings.get(root);
  if (known?.version === version) return known.listing;
  const listing = await askCodex(env, (call) => listHooks(call, root));
  if (!listing) throw new Error('it is not on PATH');
  listings.set(root, { version, listing });
  return listing;
}
