// `prpt route`: decisions for a script. Nothing is launched, and only a model's cost is stored.
import { isUtf8 } from 'node:buffer';
import * as z from 'zod';
import { parseJson } from '../agents/files';
import { routePrompt } from '../routing/route';
import { contextForHistory } from '../session/context';
import { logCalls } from '../telemetry/log/calls';
import { messageOf } from '../workspace/errors';
import { indexFiles } from '../workspace/file-index';
import { MAX_REQUEST_LINE_BYTES, readLines } from '../workspace/lines';
import { isSwitchedOn, projectRoot } from '../workspace/state-folder';
import { type NormalizerOptions, normalizerFor } from './normalizer';
import { EXIT, printJson, progress } from './output';
import { checkoutFor, workingFolder } from './workspace';

const Line = z.object({ prompt: z.string(), history: z.array(z.string()).nullish() });

/** A line that cannot be routed gives `{"error"}`, so that the output stays in step with the input. */
export async function routeLines(options: NormalizerOptions): Promise<void> {
  const { env } = process;
  const folder = projectRoot(workingFolder(options), env);
  const [normalizer, files] = await Promise.all([normalizerFor(options), indexFiles(folder, env)]);
  const routing = { normalizer, folder, files, env, signal: new AbortController().signal };
  const common = {
    clarification: null,
    attachments: [],
    lastMessage: null,
    standingConstraints: [],
    activeFile: null,
    autonomous: isSwitchedOn(env.PROMPTPILOT_AUTONOMOUS),
    letSlmAnswer: isSwitchedOn(env.PROMPTPILOT_LET_SLM_ANSWER),
  };
  let number = 0;
  for await (const bytes of readLines(process.stdin, MAX_REQUEST_LINE_BYTES)) {
    number++;
    try {
      if (bytes instanceof Error) throw bytes;
      const line = bytes.toString().trim();
      if (line === '') continue;
      if (!isUtf8(bytes) || bytes.includes(0)) throw new Error('This is not UTF-8 text. Save the input as UTF-8.');
      const { prompt, history } = parseLine(line);
      const decision = await routePrompt({ ...common, prompt, history: history ?? [] }, routing);
      if (decision.smallModel) logCalls(checkoutFor(options), { purpose: 'route' }, [decision.smallModel]);
      printJson({ ...decision, context: decision.forward === null ? null : contextForHistory(history ?? []) });
    } catch (cause) {
      const error = `Line ${number}: ${messageOf(cause)}`;
      printJson({ error });
      progress(error, 'red');
      process.exitCode = EXIT.failed;
    }
  }
}

function parseLine(line: string): z.infer<typeof Line> {
  const { data } = Line.safeParse(parseJson(line));
  if (data) return data;
  throw new Error('Expected one JSON object on each line: {"prompt": "…", "history": ["…"]}. History is optional.');
}
