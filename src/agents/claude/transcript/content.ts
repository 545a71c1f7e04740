import * as z from 'zod';

const Block = z.object({
  type: z.string(),
  text: z.string().optional(),
  id: z.string().optional(),
  name: z.string().optional(),
  input: z.record(z.string(), z.unknown()).optional(),
  tool_use_id: z.string().optional(),
  content: z.unknown().optional(),
  is_error: z.boolean().optional(),
  thinking: z.string().optional(),
});
export type Block = z.infer<typeof Block>;

/** A message's content, always as blocks. */
export const Content = z.union([
  z.string().transform((text): Block[] => [{ type: 'text', text }]),
  z.array(Block.catch({ type: 'unknown' })),
]);

export function textIn(content: Block[]): string {
  return content.flatMap((block) => block.text ?? []).join('\n\n');
}

export function resultIn({ content }: Block): string {
  return typeof content === 'string' ? content : textIn(Content.safeParse(content).data ?? []);
}

export const EDIT_TOOLS = ['Edit', 'Write', 'NotebookEdit'];

/** Such as "Bash: npm test". */
export function describeCall({ name, input = {} }: Pick<Block, 'name' | 'input'>): string {
  const subject = input.command ?? input.file_path ?? input.pattern ?? input.url ?? input.description;
  return typeof subject === 'string' ? `${name}: ${subject}` : `${name}`;
}
