import type * as z from 'zod';

/** The JSON object in a model's or a program's reply, without any fence or remark around it. Null if none fits. */
export function readJsonReply<T>(schema: z.ZodType<T>, reply: string): T | null {
  const text = withoutThinking(reply);
  try {
    return schema.parse(JSON.parse(text.slice(text.indexOf('{'), text.lastIndexOf('}') + 1)));
  } catch {
    return null;
  }
}

/** Local reasoning models put their thoughts in front of the reply. */
export function withoutThinking(reply: string): string {
  return reply.replace(/^\s*<think>.*?<\/think>/s, '');
}
