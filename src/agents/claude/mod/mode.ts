// Changing the permission mode. A mod can enter Plan, and leave it for the mode that was on before.
import type { Engine } from './engine';

let isLeavingPlan = false;

export async function modeNow($: Engine): Promise<string | null> {
  return (await $.state.get({ plugin: 'engine', key: 'mode' })).value ?? null;
}

/** Only between turns. False if Claude Code is then in another mode. */
export async function enterMode($: Engine, mode: string): Promise<boolean> {
  if (mode === 'plan') await $.command.run({ command: 'plan' });
  else if ((await modeNow($)) === 'plan') {
    isLeavingPlan = true;
    // The call joins no conversation.
    await $.agent.call({ tool: 'ExitPlanMode', input: {} }).catch(() => {});
    isLeavingPlan = false;
  }
  return (await modeNow($)) === mode;
}

/** Whether a dialog is for our own call, which the user has asked for by picking a mode. */
export function isOwnRequest(tool: string, subagent: string | undefined): boolean {
  return isLeavingPlan && tool === 'ExitPlanMode' && subagent === undefined;
}
