// The index holds no words, so a title or a step's name is read from its transcript when it is shown.
import { open } from 'node:fs/promises';
import type { Said } from '../../agents/archive';
import { parseJson } from '../../agents/files';
import type { AgentId } from '../../agents/profiles';
import { archiveOf } from '../../agents/read-turns';
import { oneLine } from '../../text/clip';
import { redactSecrets } from '../../workspace/secrets';
import { type LineReader, readLinesFrom, SMALL_CHUNK_BYTES } from './lines';
import type { PastThread } from './scan';
import type { LinePlace } from './step-costs';

const SHOWN_LENGTH = 120;
/** A secret that begins in the part that is shown ends well within this. */
const MASKED_LENGTH = 8000;

export const shownLine = (text: string): string => oneLine(redactSecrets(text.slice(0, MASKED_LENGTH)), SHOWN_LENGTH);

export async function titleOfThread({ agent, firstPrompt }: PastThread): Promise<string> {
  const prompt = firstPrompt && (await saidAt(agent, firstPrompt)).prompts?.[0];
  return (prompt && shownLine(prompt)) || 'Untitled';
}

export async function callAt(agent: AgentId, place: LinePlace): Promise<string> {
  return shownLine((await saidAt(agent, place)).call ?? 'A tool call');
}

/** The first prompt, reply or changed file that holds `text`, in any case. Null if there is none. */
export async function findInThread({ agent, paths }: PastThread, text: string): Promise<string | null> {
  const { mayHoldWords, saidIn } = archiveOf(agent);
  const inJson = JSON.stringify(text.toLowerCase()).slice(1, -1);
  let found: string | null = null;
  function take(line: Buffer): boolean {
    const json = mayHoldWords(line) ? line.toString() : '';
    if (!json.toLowerCase().includes(inJson)) return false;
    const { prompts = [], replies = [], changedFiles = [] } = saidIn(parseJson(json));
    found = findIn([...prompts, ...replies, ...changedFiles], text);
    return found !== null;
  }
  for (const path of paths) if (found === null) await readFrom({ path, offset: 0 }, { take });
  return found;
}

/** Each prompt with the last reply to it. */
export async function dialogueOf({ agent, paths }: PastThread): Promise<{ prompt: string; reply: string | null }[]> {
  const { mayHoldWords, saidIn } = archiveOf(agent);
  const exchanges: { prompt: string; reply: string | null }[] = [];
  function take(line: Buffer): void {
    const { prompts = [], replies = [] } = mayHoldWords(line) ? saidIn(parseJson(line.toString())) : {};
    exchanges.push(...prompts.map((prompt) => ({ prompt, reply: null })));
    const latest = exchanges.at(-1);
    if (latest) latest.reply = replies.at(-1) || latest.reply;
  }
  for (const path of paths) await readFrom({ path, offset: 0 }, { take });
  return exchanges;
}

const WORDS_AHEAD = 40;

/** The place where one of the texts holds `wanted`, in any case, as one masked line. */
export function findIn(texts: string[], wanted: string): string | null {
  const placeIn = (text: string): number => text.toLowerCase().indexOf(wanted.toLowerCase());
  const match = texts.find((text) => placeIn(text) !== -1);
  if (match === undefined) return null;
  const masked = redactSecrets(match);
  const start = Math.max(0, placeIn(masked) - WORDS_AHEAD);
  return `${start > 0 ? '…' : ''}${shownLine(masked.slice(start))}`;
}

async function saidAt(agent: AgentId, place: LinePlace): Promise<Said> {
  let said: Said = {};
  function take(line: Buffer): boolean {
    said = archiveOf(agent).saidIn(parseJson(line.toString()));
    return true;
  }
  await readFrom(place, { take, chunkBytes: SMALL_CHUNK_BYTES });
  return said;
}

/** The scan has counted a transcript that cannot be read, and one can be deleted at any moment. */
async function readFrom({ path, offset }: LinePlace, reader: LineReader): Promise<void> {
  const file = await open(path).catch(() => null);
  if (file) await readLinesFrom(file, offset, reader).finally(() => file.close());
}
