// How each provider's protocol looks on the wire, for the scripted model.

const textOf = (content) =>
  typeof content === 'string' ? content : (content ?? []).map((part) => part.text ?? '').join('\n');
const commandsOf = (reply) => [reply.shell ?? []].flat();

export const anthropicWire = {
  path: /\/v1\/messages(\?|$)/,

  kindOf(body) {
    if (body.tools?.some((tool) => tool.name === 'Bash')) return 'agent';
    return body.output_config?.format?.schema?.properties?.title ? 'title' : 'small';
  },

  read(body) {
    const contents = body.messages.filter((message) => message.role === 'user').map((message) => message.content);
    const results = contents.flat().filter((block) => block.type === 'tool_result');
    return { userText: contents.map(textOf).join('\n'), toolOutputs: results.map((block) => textOf(block.content)) };
  },

  answer(body, reply, number) {
    const content = [
      ...(reply.thinking ? [{ type: 'thinking', thinking: reply.thinking, signature: `signed-${number}` }] : []),
      ...(reply.text === undefined ? [] : [{ type: 'text', text: reply.text }]),
      ...commandsOf(reply).map((command) => ({ type: 'tool_use', name: 'Bash', input: { command } })),
      ...(reply.blocks ?? []),
    ].map((block, index) => (block.type === 'tool_use' ? { id: `toolu_${number}_${index}`, ...block } : block));
    const { input, cached, written, output } = reply.usage;
    const whole = {
      id: `msg_${number}`,
      type: 'message',
      role: 'assistant',
      model: body.model,
      content,
      stop_reason: content.some((block) => block.type === 'tool_use') ? 'tool_use' : 'end_turn',
      usage: {
        input_tokens: input - cached - written,
        cache_read_input_tokens: cached,
        cache_creation_input_tokens: written,
        output_tokens: output,
      },
      ...reply.override,
    };
    const opening = { ...whole, content: [], stop_reason: null, usage: { ...whole.usage, output_tokens: 1 } };
    const events = [
      { type: 'message_start', message: opening },
      ...content.flatMap(blockEvents),
      { type: 'message_delta', delta: { stop_reason: whole.stop_reason }, usage: { output_tokens: output } },
      { type: 'message_stop' },
    ];
    return { whole, events };
  },
};

function blockEvents(block, index) {
  if (block.type === 'thinking') {
    const { thinking, signature } = block;
    return [
      { type: 'content_block_start', index, content_block: { type: 'thinking', thinking: '', signature: '' } },
      { type: 'content_block_delta', index, delta: { type: 'thinking_delta', thinking } },
      { type: 'content_block_delta', index, delta: { type: 'signature_delta', signature } },
      { type: 'content_block_stop', index },
    ];
  }
  const [empty, delta] =
    block.type === 'text'
      ? [{ text: '' }, { type: 'text_delta', text: block.text }]
      : [{ input: {} }, { type: 'input_json_delta', partial_json: JSON.stringify(block.input) }];
  return [
    { type: 'content_block_start', index, content_block: { ...block, ...empty } },
    { type: 'content_block_delta', index, delta },
    { type: 'content_block_stop', index },
  ];
}

export const openAiWire = {
  path: /\/responses$/,

  kindOf(body, headers) {
    if (headers['x-codex-turn-metadata']?.includes('thread_title')) return 'title';
    const asksForJson = body.text?.format?.type === 'json_schema';
    return !asksForJson && body.stream && JSON.stringify(body).includes('exec_command') ? 'agent' : 'small';
  },

  read(body) {
    const items = typeof body.input === 'string' ? [{ role: 'user', content: body.input }] : body.input;
    const typed = items.filter((item) => item.role === 'user').map((item) => textOf(item.content));
    const outputs = items.filter((item) => item.type?.endsWith('_output')).map((item) => textOf(item.output));
    return { userText: typed.join('\n'), toolOutputs: outputs };
  },

  answer(body, reply, number) {
    const direct = body.tools?.some((tool) => tool.name === 'exec_command');
    const shellCall = (cmd) =>
      direct
        ? { type: 'function_call', name: 'exec_command', arguments: JSON.stringify({ cmd }) }
        : {
            type: 'custom_tool_call',
            name: 'exec',
            input: `text(await tools.exec_command(${JSON.stringify({ cmd })}))`,
          };
    const message = { type: 'message', role: 'assistant', content: [{ type: 'output_text', text: reply.text }] };
    const items = [
      ...(reply.text === undefined ? [] : [message]),
      ...commandsOf(reply).map(shellCall),
      ...(reply.blocks ?? []),
    ].map((item, index) => (item.type.endsWith('_call') ? { call_id: `call_${number}_${index}`, ...item } : item));
    const { input, cached, written, output } = reply.usage;
    const whole = {
      id: `resp_${number}`,
      object: 'response',
      status: 'completed',
      model: body.model,
      output: items,
      usage: {
        input_tokens: input,
        input_tokens_details: { cached_tokens: cached, cache_write_tokens: written },
        output_tokens: output,
        output_tokens_details: { reasoning_tokens: 0 },
        total_tokens: input + output,
      },
      ...reply.override,
    };
    const events = [
      { type: 'response.created', response: { id: whole.id } },
      ...items.map((item) => ({ type: 'response.output_item.done', item })),
      { type: 'response.completed', response: whole },
    ];
    return { whole, events };
  },
};
