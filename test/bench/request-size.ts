// How many tokens PromptPilot adds to a small-model request: instructions, schema and grounding.
import { countTokens } from 'gpt-tokenizer';
import { jsonSchemaOf } from '../../src/models/transport';
import { SPEC_FORMAT } from '../../src/routing/model/formats';
import { groundedInput } from '../../src/routing/model/grounding';
import { maskSecrets } from '../../src/routing/model/mask';
import { fileIndexOf } from '../../src/workspace/file-index';

const PROMPT = 'Fix the retry delay in the cart';

const SAMPLES = {
  English: 'Fixed the retry delay so that the cart total is read again after a timeout. ',
  Chinese: '修复了购物车在超时之后重新读取总价时的重试延迟。',
  'rare characters': '𠮷齉龘🧑‍🚀𒀱ᚠ',
  hashes: '9f86d081-884c/7d659a2f_EAa0c55ad0+15a3bf4f1b2b0b8 ',
};

/** Tokens beyond the prompt, when every part of the repository and the session overflows with `text`. */
export function tokensBeyondPrompt(text: string, fileCount = 50): number {
  const many = (count, make) => Array.from({ length: count }, (_, index) => make(index));
  const long = text.repeat(Math.ceil(3000 / text.length));
  const paths = many(fileCount, (index) => `src/${[...text].slice(0, 6 + (index % 8)).join('')}/cart${index}.ts`);
  const request = {
    prompt: PROMPT,
    clarification: { question: long, answer: '' },
    attachments: paths.slice(0, 50).map((path) => ({ path, text: long })),
    history: many(200, () => long),
    lastMessage: long,
    standingConstraints: many(50, () => long),
    activeFile: paths[0],
    autonomous: true,
    letSlmAnswer: true,
  };
  const repository = {
    files: fileIndexOf(paths),
    languages: ['.ts', '.py', '.go'],
    testRunner: 'npm test',
    changed: paths,
  };
  const input = groundedInput(request, repository, maskSecrets(PROMPT));
  const parts = [SPEC_FORMAT.system, JSON.stringify(jsonSchemaOf(SPEC_FORMAT.schema)), input];
  return parts.reduce((sum, part) => sum + countTokens(part), 0) - countTokens(PROMPT);
}

/** One row for each kind of text, in a repository of 50,000 files. */
export function measureRequestSize(): { text: string; tokens: number }[] {
  return Object.entries(SAMPLES).map(([text, sample]) => ({ text, tokens: tokensBeyondPrompt(sample, 50_000) }));
}
