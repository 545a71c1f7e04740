// A one-layer llama with seeded random weights, as a GGUF file. It knows nothing, but a real server loads and runs it.

const WIDTH = 32;
const ALIGNMENT = 32;
const TOKENS = [
  '<unk>',
  '<s>',
  '</s>',
  ...Array.from({ length: 256 }, (_, byte) => `<0x${byte.toString(16).toUpperCase().padStart(2, '0')}>`),
];
const TEMPLATE =
  "{% for m in messages %}<|im_start|>{{ m['role'] }}\n{{ m['content'] }}<|im_end|>\n{% endfor %}<|im_start|>assistant\n";

const END_TOKEN = 2;
/** Without a push toward the end of each text and list, a reply never ends. */
const PUSHES = { '"': 0.6, ']': 0.9, ',': 0.3 };

/** Only printable ASCII is wanted, because the server answers 500 to a reply that is not UTF-8. */
function biasOf(token: number): number {
  if (token === END_TOKEN) return 3;
  const character = token > END_TOKEN ? String.fromCharCode(token - END_TOKEN - 1) : '';
  return PUSHES[character] ?? (/^[ -[\]-~]$/.test(character) ? 0 : -9);
}

const bytesOf = (numbers) => Buffer.from(numbers.buffer);
const u32 = (value) => bytesOf(Uint32Array.of(value));
const u64 = (value) => bytesOf(BigUint64Array.of(BigInt(value)));
const f32 = (value) => bytesOf(Float32Array.of(value));
const text = (value) => Buffer.concat([u64(Buffer.byteLength(value)), Buffer.from(value)]);

/** GGUF's number for each type, and its writer. */
const TYPES = { u32: [4, u32], i32: [5, u32], f32: [6, f32], bool: [7, (value) => Buffer.of(+value)], text: [8, text] };
const LIST = 9;

function field([name, type, value]) {
  const [code, write] = TYPES[type];
  const body = Array.isArray(value)
    ? [u32(LIST), u32(code), u64(value.length), ...value.map((each) => write(each))]
    : [u32(code), write(value)];
  return Buffer.concat([text(name), ...body]);
}

export function tinyModel(): Buffer {
  const fields = [
    ['general.architecture', 'text', 'llama'],
    ['llama.context_length', 'u32', 16384],
    ['llama.embedding_length', 'u32', WIDTH],
    ['llama.feed_forward_length', 'u32', WIDTH],
    ['llama.block_count', 'u32', 1],
    ['llama.attention.head_count', 'u32', 1],
    ['llama.attention.layer_norm_rms_epsilon', 'f32', 1e-5],
    ['tokenizer.ggml.model', 'text', 'llama'],
    ['tokenizer.ggml.tokens', 'text', TOKENS],
    ['tokenizer.ggml.scores', 'f32', TOKENS.map(() => 0)],
    // Unknown, control and byte.
    ['tokenizer.ggml.token_type', 'i32', TOKENS.map((_, id) => (id === 0 ? 2 : id <= END_TOKEN ? 3 : 6))],
    ['tokenizer.ggml.add_space_prefix', 'bool', false],
    ['tokenizer.chat_template', 'text', TEMPLATE],
  ];
  const shaped = (names, shape) => names.split(' ').map((name) => [`${name}.weight`, shape]);
  const tensors = [
    ...shaped('token_embd output', [WIDTH, TOKENS.length]),
    ...shaped('output_norm blk.0.attn_norm blk.0.ffn_norm', [WIDTH]),
    ...shaped('blk.0.attn_q blk.0.attn_k blk.0.attn_v blk.0.attn_output', [WIDTH, WIDTH]),
    ...shaped('blk.0.ffn_gate blk.0.ffn_up blk.0.ffn_down', [WIDTH, WIDTH]),
  ];
  let count = 0;
  const entries = tensors.map(([name, shape]) => {
    const entry = Buffer.concat([text(name), u32(shape.length), ...shape.map(u64), u32(0), u64(4 * count)]);
    count += shape.reduce((product, side) => product * side);
    return entry;
  });
  let seed = 1;
  const weights = Float32Array.from({ length: count }, () => {
    seed = (seed * 48271) % 2147483647;
    return (seed / 2147483647 - 0.5) / 5;
  });
  // The first dimension is constant, and so carries each token's bias to the output.
  TOKENS.forEach((_, token) => {
    weights[token * WIDTH] = 1;
    weights[(TOKENS.length + token) * WIDTH] = biasOf(token);
  });
  weights[2 * TOKENS.length * WIDTH] = 1;
  const counts = [u64(tensors.length), u64(fields.length)];
  const head = Buffer.concat([Buffer.from('GGUF'), u32(3), ...counts, ...fields.map(field), ...entries]);
  return Buffer.concat([head, Buffer.alloc(-head.length & (ALIGNMENT - 1)), bytesOf(weights)]);
}
