// `prpt review`: a second opinion on the session's changes.
import { agentToRun, missingAgentMessage } from '../agents/choice';
import { findAgents } from '../agents/installed';
import { NO_CHANGES, sessionChanges } from '../review/changes';
import { reviewerFor, secondOpinion, titleOf } from '../review/second-opinion';
import { peekCurrent } from '../session/store';
import { checkoutOfSession } from '../session/worktrees';
import { EXIT, interruption, printJson, printText, progress, warn } from './output';
import { checkoutFor, chosenAgent, chosenSession, type SessionOptions, type ToolOptions } from './workspace';

export async function reviewCommand(options: SessionOptions & ToolOptions & { json?: boolean }): Promise<void> {
  const here = checkoutFor(options);
  const sessionId = chosenSession(here, options) ?? peekCurrent(here.store).id;
  const checkout = { ...here, folder: checkoutOfSession(here.store, here.folder, sessionId) ?? here.folder };
  const changes = await sessionChanges(checkout, sessionId);
  if (changes.files.length === 0) {
    const notes = [NO_CHANGES, ...changes.notes];
    const nothing = { agent: null, findings: [], text: '', notes, error: null, usage: null, receipt: null };
    return options.json ? printJson(nothing) : printText(notes.join('\n'));
  }

  const [installed, wanted] = [await findAgents(checkout.env), chosenAgent(options)];
  const agent = wanted ? agentToRun(installed, wanted) : reviewerFor(installed, changes);
  if (!agent) throw new Error(missingAgentMessage(wanted));
  progress(`${agent.name} is reviewing the changes.`, 'dim');
  const opinion = await secondOpinion(checkout, changes, agent, interruption());
  const { text, notes, failure, call, receipt } = opinion;
  const findings = opinion.comments.map(({ path, line, text }) => ({ path, line, text }));
  if (failure) process.exitCode = EXIT.failed;
  if (options.json)
    return printJson({ agent: agent.id, findings, text, notes, error: failure, usage: call.usage, receipt });

  progress(titleOf(agent, opinion), 'bold');
  if (failure) progress(failure, 'red');
  for (const finding of findings) printText(`${finding.path}:${finding.line}: ${finding.text}`);
  if (text) printText(text);
  for (const note of notes) warn(note);
  progress(receipt, 'dim');
}
