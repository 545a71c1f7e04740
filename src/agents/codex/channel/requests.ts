// The server's requests to the user. Its terminal shows them too, and the first answer wins.
import { randomUUID } from 'node:crypto';
import * as z from 'zod';
import { type Answer, type Asked, approvalOf, type UserRequest } from '../../requests';
import type { Connection } from '../server/socket';

const RequestId = z.union([z.number(), z.string()]);
const text = z.string().nullish();

function request<M extends string, S extends z.ZodRawShape>(method: M, params: S) {
  const place = { threadId: z.string(), turnId: z.string(), itemId: z.string() };
  return z.object({ method: z.literal(method), id: RequestId, params: z.object({ ...place, ...params }) });
}

const Option = z.object({ label: z.string(), description: z.string() });
const Question = z.object({
  id: z.string(),
  question: z.string(),
  isSecret: z.boolean().catch(false),
  options: z.array(Option).nullish(),
});

const ServerRequest = z.discriminatedUnion('method', [
  request('item/commandExecution/requestApproval', {
    command: text,
    cwd: text,
    reason: text,
    networkApprovalContext: z.object({ host: z.string() }).nullish(),
    additionalPermissions: z.unknown().optional(),
    availableDecisions: z.array(z.unknown()).nullish(),
  }),
  request('item/fileChange/requestApproval', { reason: text, grantRoot: text }),
  request('item/tool/requestUserInput', { questions: z.array(Question) }),
]);
type ServerRequest = z.infer<typeof ServerRequest>;

const Change = z.object({ path: z.string(), diff: z.string(), kind: z.object({ type: z.string(), move_path: text }) });
type Change = z.infer<typeof Change>;
const FileChange = z.object({ type: z.literal('fileChange'), id: z.string(), changes: z.array(Change) });

const News = z.discriminatedUnion('method', [
  z.object({ method: z.literal('item/started'), params: z.object({ item: FileChange }) }),
  z.object({ method: z.literal('item/completed'), params: z.object({ item: FileChange }) }),
  z.object({ method: z.literal('serverRequest/resolved'), params: z.object({ requestId: RequestId }) }),
  z.object({ method: z.literal('turn/completed'), params: z.object({ threadId: z.string() }) }),
]);

const Turns = z.object({ thread: z.object({ turns: z.array(z.object({ items: z.array(z.unknown()) })) }) });
const Prefix = z.object({ acceptWithExecpolicyAmendment: z.object({ execpolicy_amendment: z.array(z.string()) }) });
const Host = z.object({
  applyNetworkPolicyAmendment: z.object({
    network_policy_amendment: z.object({ host: z.string(), action: z.literal('allow') }),
  }),
});

/** For one connection. `cwd` is where the agent was launched. */
export function trackRequests(cwd: string, onChange: () => void) {
  /** By an id of ours, because the next server counts from 0 again. */
  const open = new Map<string, ServerRequest>();
  /** A request for an edit names only its item. Null if that was looked for in vain. */
  const changesOf = new Map<string, Change[] | null>();

  function close(isOver: (request: ServerRequest) => boolean): void {
    for (const [id, request] of open) if (isOver(request)) open.delete(id);
  }

  return {
    take(packet: unknown): void {
      const before = [...open.keys()].join();
      const request = ServerRequest.safeParse(packet).data;
      if (request && ![...open.values()].some(({ id }) => id === request.id)) open.set(randomUUID(), request);
      const news = News.safeParse(packet).data;
      if (news?.method === 'item/started') changesOf.set(news.params.item.id, news.params.item.changes);
      if (news?.method === 'item/completed') changesOf.delete(news.params.item.id);
      if (news?.method === 'serverRequest/resolved') close(({ id }) => id === news.params.requestId);
      if (news?.method === 'turn/completed') close(({ params }) => params.threadId === news.params.threadId);
      if ([...open.keys()].join() !== before) onChange();
    },

    /** A client that comes later, as after a reload, is sent an open request again, but not its item. */
    async findEdits(server: Connection): Promise<void> {
      for (const { method, params } of open.values()) {
        if (method !== 'item/fileChange/requestApproval' || changesOf.has(params.itemId)) continue;
        const resumed = await server.call('thread/resume', { threadId: params.threadId }).catch(() => null);
        const items = Turns.safeParse(resumed).data?.thread.turns.at(-1)?.items ?? [];
        const edits = items.flatMap((item) => FileChange.safeParse(item).data ?? []);
        changesOf.set(params.itemId, edits.find(({ id }) => id === params.itemId)?.changes ?? null);
      }
    },

    /** The oldest. An edit that cannot be shown is left to the terminal. */
    first(): UserRequest | null {
      const [id, request] = [...open].at(0) ?? [];
      const asked = request && askedBy(request, changesOf.get(request.params.itemId), cwd);
      return id && asked ? { ...asked, id } : null;
    },

    async answer(server: Connection, id: string, answer: Answer): Promise<void> {
      const request = open.get(id);
      const result = request && resultOf(request, answer);
      if (!request || !result) return;
      open.delete(id);
      try {
        // A refusal has no room for a reason. Words that are sent before it go to the model together with it.
        if (answer.kind === 'deny' && answer.reason.trim() !== '') {
          const { threadId, turnId: expectedTurnId } = request.params;
          await server.call('turn/steer', { threadId, expectedTurnId, input: [{ type: 'text', text: answer.reason }] });
        }
      } finally {
        server.respond(request.id, result);
        onChange();
      }
    },
  };
}

function askedBy(request: ServerRequest, changes: Change[] | null | undefined, launchedIn: string): Asked | null {
  const always = lastingChoiceOf(request)?.words ?? null;
  const present = (...notes: unknown[]): string[] => notes.filter((note) => typeof note === 'string').filter(Boolean);
  switch (request.method) {
    case 'item/tool/requestUserInput': {
      const questions = request.params.questions.map(({ question, options, isSecret }) => {
        return { question, options: options ?? [], isSecret, isMultiple: false };
      });
      return { kind: 'question', questions };
    }
    case 'item/fileChange/requestApproval': {
      const { reason, grantRoot } = request.params;
      const notes = present(
        reason,
        grantRoot && `It also asks to write below ${grantRoot} for the rest of the session.`,
      );
      return changes ? approvalOf({ edits: changes.map(editOf), notes, always }) : null;
    }
    case 'item/commandExecution/requestApproval': {
      const { command = null, cwd, reason, networkApprovalContext: network, additionalPermissions } = request.params;
      const notes = present(
        reason,
        cwd && cwd !== launchedIn && `In ${cwd}`,
        additionalPermissions && `With these permissions: ${JSON.stringify(additionalPermissions)}`,
      );
      if (network) return approvalOf({ title: `Let it reach ${network.host}?`, code: command, notes, always });
      return command === null ? null : approvalOf({ code: command, notes, always });
    }
  }
}

/** For a file that is added or deleted, `diff` is its text. */
function editOf({ path, diff, kind }: Change): { path: string; diff: string } {
  const sign = { add: '+', delete: '-' }[kind.type];
  if (!sign) return { path: kind.move_path ? `${path} → ${kind.move_path}` : path, diff };
  return { path: sign === '-' ? `${path} (deleted)` : path, diff: diff.replace(/\n$/, '').replace(/^/gm, sign) };
}

/** The first lasting choice that Codex's own dialog has. */
function lastingChoiceOf({ method, params }: ServerRequest): { decision: unknown; words: string } | null {
  if (method === 'item/tool/requestUserInput') return null;
  if (method === 'item/fileChange/requestApproval') {
    return { decision: 'acceptForSession', words: "Don't ask again for these files" };
  }
  const what = params.networkApprovalContext ? 'host' : 'command';
  for (const decision of params.availableDecisions ?? []) {
    const prefix = Prefix.safeParse(decision).data?.acceptWithExecpolicyAmendment.execpolicy_amendment;
    if (prefix) return { decision, words: `Don't ask again for commands that start with ${prefix.join(' ')}` };
    if (decision === 'acceptForSession') return { decision, words: `Don't ask again for this ${what} in this session` };
    if (Host.safeParse(decision).success) return { decision, words: 'Allow this host in the future' };
  }
  return null;
}

/** Null for an answer that does not fit the request. */
function resultOf(request: ServerRequest, answer: Answer): object | null {
  if (request.method === 'item/tool/requestUserInput') {
    if (answer.kind !== 'reply') return null;
    const answers = request.params.questions.map(({ id }, index) => [id, { answers: answer.answers[index] ?? [] }]);
    return { answers: Object.fromEntries(answers) };
  }
  if (answer.kind === 'allow') return { decision: 'accept' };
  if (answer.kind === 'deny') return { decision: 'decline' };
  const lasting = answer.kind === 'always' && lastingChoiceOf(request);
  return lasting ? { decision: lasting.decision } : null;
}
