import * as vscode from 'vscode';
import { excerpt } from '../models/failures';
import { jsonSchemaOf, type ModelReply, type ModelRequest } from '../models/transport';
import type { EditorModel } from '../routing/normalizer';
import { messageOf } from '../workspace/errors';

const SMALL_MODEL = /\b(haiku|luna|nano|mini|flash)\b/i;

/** The editor's model with this id, family or name; with none given, a small one if there is one. */
export const editorModel: EditorModel = async (wanted) => {
  const models = await vscode.lm.selectChatModels();
  const model = wanted
    ? models.find(({ id, family, name }) => [id, family, name].includes(wanted))
    : (models.find(({ family }) => SMALL_MODEL.test(family)) ?? models[0]);
  if (!model) return null;
  return {
    vendor: model.vendor,
    transport: { model: model.id, billing: 'unknown', send: (request) => send(model, request) },
  };
};

/** This API has no system role, no structured output and no usage report. */
async function send(
  model: vscode.LanguageModelChat,
  { system, input, schema, signal }: ModelRequest,
): Promise<ModelReply> {
  const format = schema ? `\n\nReply with JSON alone, in this schema: ${JSON.stringify(jsonSchemaOf(schema))}` : '';
  const messages = [system + format, input].map((text) => vscode.LanguageModelChatMessage.User(text));
  const cancellation = new vscode.CancellationTokenSource();
  const cancel = (): void => cancellation.cancel();
  signal.addEventListener('abort', cancel);
  try {
    const justification = 'PromptPilot asks a small model how to route each prompt.';
    const response = await model.sendRequest(messages, { justification }, cancellation.token);
    let text = '';
    for await (const part of response.text) text += part;
    return { usage: null, text };
  } catch (error) {
    return { usage: null, failure: failureOf(error, model.name) };
  } finally {
    signal.removeEventListener('abort', cancel);
    cancellation.dispose();
  }
}

function failureOf(error: unknown, model: string): string {
  const code = error instanceof vscode.LanguageModelError ? error.code : null;
  if (code === 'NoPermissions')
    return `PromptPilot may not use ${model}. Allow it in the Accounts menu, or choose another normalizer.`;
  if (code === 'Blocked')
    return `The editor blocked the request to ${model}, usually for a spent quota. Wait, or choose another normalizer.`;
  return `${model} failed (${excerpt(messageOf(error))}). Try again, or choose another model.`;
}
