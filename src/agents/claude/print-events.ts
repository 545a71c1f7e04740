import * as z from 'zod';
import type { HeadlessNews } from '../driver';
import type { AgentOutcome } from '../turn';
import { describeCall, EDIT_TOOLS } from './transcript/content';

const Denial = z.object({
  tool_name: z.string(),
  tool_use_id: z.string(),
  tool_input: z.record(z.string(), z.unknown()),
});
type Denial = z.infer<typeof Denial>;

const LimitWindow = z
  .object({ utilization: z.number(), resetsAt: z.number().nullish() })
  .transform(({ utilization, resetsAt }) => ({
    usedPercent: Math.round(utilization * 1000) / 10,
    resetsAt: resetsAt ? resetsAt * 1000 : null,
  }))
  .nullable()
  .catch(null);

const PrintEvent = z.discriminatedUnion('type', [
  z.discriminatedUnion('subtype', [
    z.object({ type: z.literal('system'), subtype: z.literal('init'), session_id: z.string() }),
    z.object({ type: z.literal('system'), subtype: z.literal('api_retry'), attempt: z.number(), error: z.string() }),
  ]),
  z.object({
    type: z.literal('rate_limit_event'),
    rate_limit_info: z.object({ unifiedWindows: z.object({ five_hour: LimitWindow, seven_day: LimitWindow }) }),
  }),
  z.object({
    type: z.literal('result'),
    is_error: z.boolean(),
    subtype: z.string(),
    result: z.string().catch(''),
    errors: z.array(z.string()).catch([]),
    permission_denials: z.array(Denial).catch([]),
  }),
]);

/** Reads one line of `claude --print --output-format stream-json`. */
export function readPrintEvent(line: unknown): HeadlessNews {
  const event = PrintEvent.safeParse(line).data;
  switch (event?.type) {
    case 'system':
      if (event.subtype === 'init') return { threadId: event.session_id };
      return { progress: [`The request failed (${event.error.replaceAll('_', ' ')}); retry ${event.attempt}`] };
    case 'rate_limit_event': {
      const { five_hour: fiveHour, seven_day: week } = event.rate_limit_info.unifiedWindows;
      return fiveHour || week ? { quota: { fiveHour, week } } : {};
    }
    case 'result':
      return {
        completed: true,
        ...(event.permission_denials.length > 0 && { denied: summarise(event.permission_denials) }),
        ...(event.is_error
          ? { error: event.result || event.errors.join('\n') || event.subtype }
          : { error: null, lastMessage: event.result || null }),
      };
    default:
      return {};
  }
}

function summarise(denials: Denial[]): AgentOutcome['denied'] {
  const calls = denials.map((denial) => ({
    id: denial.tool_use_id,
    what: describeCall({ name: denial.tool_name, input: denial.tool_input }),
    allowWith: [argumentAllowing(denial)],
  }));
  const allowWith = [...new Set(calls.flatMap((call) => call.allowWith))];
  return { what: [...new Set(calls.map(({ what }) => what))].join('; '), allowWith, calls };
}

function argumentAllowing({ tool_name: tool, tool_input: { command } }: Denial): string {
  if (EDIT_TOOLS.includes(tool)) return '--permission-mode=acceptEdits';
  // A rule can name only a simple command; one with operators or quotes needs the whole tool.
  const isSimple = typeof command === 'string' && /^[\w ./:=@+-]+$/.test(command);
  return `--allowedTools=${isSimple ? `${tool}(${command})` : tool}`;
}
