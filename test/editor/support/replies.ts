/** A small model's reply. */
export function specReply(fields: object) {
  const spec = {
    route: 'act',
    intent: 'act',
    scope: 'localized',
    needs_history: false,
    context_policy: 'none',
    target_files: [],
    risk: 'low',
    downstream_prompt: '',
    memory_record: 'Worked on the project',
    reason: 'A clear, local change.',
    ...fields,
  };
  return { text: JSON.stringify(spec) };
}

/** A reply that the model holds back until `release`. */
export function heldReply(reply: object) {
  let release: () => void;
  const held = new Promise((resolve) => {
    release = () => resolve(reply);
  });
  return { respond: () => held, release };
}
