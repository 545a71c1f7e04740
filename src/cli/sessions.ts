import { resolve } from 'node:path';
import {
  bootstrap,
  type CheckpointOptions,
  checkpoint,
  newSession,
  restart,
  type SessionOptions as Target,
} from '../session/handoff/commands';
import type { SessionReport } from '../session/handoff/report';
import { openCurrent } from '../session/store';
import { exchangeReader } from '../turn/exchange';
import { type NormalizerOptions, normalizerFor } from './normalizer';
import { endOrphans } from './orphans';
import { interruption, printJson, printText, warn } from './output';
import { checkoutFor, chosenSession, type FolderOptions, type SessionOptions, workingFolder } from './workspace';

type WriteOptions = NormalizerOptions & SessionOptions & { to?: string };

export async function newSessionCommand(options: FolderOptions & { json?: boolean }): Promise<void> {
  const target = await caughtUp(options);
  const report = await newSession(target);
  if (options.json) printJson({ id: await openCurrent(target.store), folder: target.folder });
  else printText(describe(report));
}

export async function checkpointCommand(options: WriteOptions & { clear?: boolean }): Promise<void> {
  printText(describe(await checkpoint({ ...(await writing(options)), clear: options.clear })));
}

export async function restartCommand(options: WriteOptions): Promise<void> {
  printText(describe(await restart(await writing(options))));
}

export async function bootstrapCommand(
  options: SessionOptions & { from?: string; append?: boolean; json?: boolean },
): Promise<void> {
  const from = fromWorkingFolder(options.from, options);
  const report = await bootstrap({ ...(await caughtUp(options)), from, append: options.append });
  if (!options.json) return printText(describe(report));
  printJson({ ...report.handoff, missing: report.missing });
  if (report.missing.length > 0) warn(`Missing from the handoff: ${report.missing.join(', ')}.`);
}

async function caughtUp(options: SessionOptions): Promise<Target> {
  const checkout = checkoutFor(options);
  const sessionId = chosenSession(checkout, options) ?? (await openCurrent(checkout.store));
  await endOrphans(checkout);
  return { ...checkout, sessionId, readExchange: exchangeReader(checkout.store, sessionId) };
}

async function writing(options: WriteOptions): Promise<CheckpointOptions> {
  const { transport, timeoutSeconds } = await normalizerFor(options);
  const to = fromWorkingFolder(options.to, options);
  return { ...(await caughtUp(options)), transport, timeoutSeconds, signal: interruption(), to };
}

function fromWorkingFolder(path: string | undefined, options: FolderOptions): string | undefined {
  return path && resolve(workingFolder(options), path);
}

function describe({ title, lines, kept, leftBehind }: SessionReport): string {
  const list = (heading: string, items: string[]): string[] =>
    items.length > 0 ? [`${heading}:`, ...items.map((item) => `  ${item}`)] : [];
  return [`${title}.`, ...lines, ...list('Kept', kept), ...list('Left behind', leftBehind)].join('\n');
}
