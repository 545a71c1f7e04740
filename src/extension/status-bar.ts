import * as vscode from 'vscode';
import type { AgentState } from '../turn/queue/dispatcher';

const LOOKS: Record<AgentState, { icon: string; words: string }> = {
  waiting: { icon: 'bell-dot', words: 'Agent needs you' },
  working: { icon: 'loading~spin', words: 'Agent working' },
  idle: { icon: 'compass', words: 'Agent idle' },
};

export interface AgentStatusBar extends vscode.Disposable {
  /** With several folders, the state that most needs attention. */
  show(states: AgentState[]): void;
}

export function agentStatusBar(): AgentStatusBar {
  const item = vscode.window.createStatusBarItem('promptpilot.agent', vscode.StatusBarAlignment.Right, 50);
  item.name = 'PromptPilot';
  item.command = 'promptpilot.focusPrompt';
  function show(states: AgentState[]): void {
    const state = (['waiting', 'working'] as const).find((urgent) => states.includes(urgent)) ?? 'idle';
    const { icon, words } = LOOKS[state];
    item.text = `$(${icon}) ${words}`;
    item.tooltip = `PromptPilot: ${words}`;
    item.accessibilityInformation = { label: item.tooltip };
    item.backgroundColor = state === 'waiting' ? new vscode.ThemeColor('statusBarItem.warningBackground') : undefined;
    item.show();
  }
  show([]);
  return { show, dispose: () => item.dispose() };
}
