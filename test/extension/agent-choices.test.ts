import assert from 'node:assert/strict';
import { AgentChoices } from '../../src/extension/chat/agent-choices';
import { memento } from './memento';

const live = (model, mode, sessionId = 'one') => ({
  agent: 'claude' as const,
  sessionId,
  offers: { models: [], modes: [], commands: [], model, mode },
});

describe('the model and the mode beside the agent', () => {
  let choices: AgentChoices;
  beforeEach(() => {
    choices = new AgentChoices(memento(), (name) => name);
  });

  it('shows what the terminal is set to, and does not force that on a later launch', () => {
    choices.offers('claude', live('opus', 'ask'));
    const { model, mode } = choices.offers('claude', live('haiku', 'plan'));
    assert.deepEqual([model, mode], ['haiku', 'plan']);
    assert.deepEqual(choices.shown('claude', null), {});
  });

  it('sends a pick with a prompt, and only to the agent that it was picked for', () => {
    choices.pick('claude', { mode: 'plan' });
    assert.deepEqual(choices.shown('claude', live('opus', 'ask')), { model: 'opus', mode: 'plan' });
    assert.deepEqual(choices.shown('codex', live('opus', 'ask')), {});
  });

  it('lets a later change in the terminal replace a pick', () => {
    choices.pick('claude', { mode: 'plan' });
    choices.offers('claude', live('opus', 'plan'));
    assert.equal(choices.shown('claude', live('opus', 'accept-edits')).mode, 'accept-edits');
    assert.deepEqual(choices.shown('claude', null), { mode: 'accept-edits' });
  });

  it('keeps a pick that was made while the agent was still taking the one before', () => {
    choices.pick('claude', { mode: 'plan' });
    choices.noteAsked('claude', { mode: 'plan' }, live('opus', 'ask'));
    choices.pick('claude', { mode: 'accept-edits' });
    assert.equal(choices.offers('claude', live('opus', 'plan')).mode, 'accept-edits');
  });

  it('keeps a pick while a restarted agent has not yet told its mode', () => {
    choices.pick('claude', { mode: 'plan' });
    choices.noteAsked('claude', { mode: 'plan' }, live('opus', 'ask'));
    choices.offers('claude', live('opus', null));
    choices.offers('claude', live('opus', 'plan'));
    assert.deepEqual(choices.shown('claude', null), { mode: 'plan' });
  });

  it("does not take another session's terminal for a change", () => {
    choices.pick('claude', { mode: 'plan' });
    choices.offers('claude', live('opus', 'plan'));
    assert.equal(choices.shown('claude', live('opus', 'ask', 'two')).mode, 'plan');
  });

  it('leaves a setting to the agent again', () => {
    choices.pick('claude', { model: 'opus', mode: 'plan' });
    choices.pick('claude', { mode: null });
    assert.deepEqual(choices.shown('claude', null), { model: 'opus' });
  });
});
