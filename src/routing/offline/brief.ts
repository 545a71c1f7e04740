export interface Pins {
  constraints: string[];
  files: string[];
  /** The record of the earlier turn that "it" or "that" refers to. */
  refersTo?: string | undefined;
}

/** The task, then its constraints and any files that it does not spell out. With nothing to pin it is unchanged. */
export function pinToBrief(task: string, { constraints, files, refersTo }: Pins): string {
  const rules = [...new Set(constraints)].filter((rule) => !isNearlyAllOf(task, rule));
  const unnamed = [...new Set(files)].filter((file) => !task.includes(file) && !refersTo?.includes(file));
  const lines = [
    ...(rules.length > 0 ? ['Constraints:', ...rules.map((rule) => `- ${rule}`)] : []),
    ...(unnamed.length > 0 ? [`Files: ${unnamed.join(', ')}`] : []),
    ...(refersTo ? [`Follows on from: ${refersTo}`] : []),
  ];
  return lines.length > 0 ? `${task}\n\n${lines.join('\n')}` : task;
}

function isNearlyAllOf(task: string, rule: string): boolean {
  return rule.length > 0.8 * task.length && task.includes(rule);
}
