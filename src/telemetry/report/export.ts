import { stringify } from 'csv-stringify/sync';
import { inSlices } from './slices';
import type { Summary, TurnRow } from './summary';

const COLUMNS: Record<string, (turn: TurnRow) => string | number | boolean | null | undefined> = {
  time: (turn) => turn.at,
  source: (turn) => turn.source,
  prompt: (turn) => turn.prompt,
  route: (turn) => turn.route,
  clarified: (turn) => turn.clarified,
  reason: (turn) => turn.reason,
  normalizer: (turn) => turn.normalizer,
  status: (turn) => turn.status,
  agent: (turn) => turn.agent,
  milliseconds: (turn) => turn.milliseconds,
  typed_tokens_estimate: ({ receipt }) => receipt.promptTokens.typed,
  forwarded_tokens_estimate: ({ receipt }) => receipt.promptTokens.forwarded,
  memory_tokens_estimate: ({ receipt }) => receipt.promptTokens.context,
  small_model: ({ receipt }) => receipt.smallModel?.models.join(', '),
  small_model_input_tokens: ({ receipt }) => receipt.smallModel?.usage?.inputTokens,
  small_model_output_tokens: ({ receipt }) => receipt.smallModel?.usage?.outputTokens,
  small_model_cost_usd: ({ receipt }) => receipt.smallModel?.costUsd,
  small_model_cost_is_list_price: ({ receipt }) => receipt.smallModel?.listPrice,
  small_model_milliseconds: ({ receipt }) => receipt.smallModel?.milliseconds,
  agent_models: ({ receipt }) => receipt.agent?.models.join(', '),
  agent_input_tokens: (turn) => turn.agentUsage?.inputTokens,
  agent_cached_input_tokens: (turn) => turn.agentUsage?.cachedInputTokens,
  agent_output_tokens: (turn) => turn.agentUsage?.outputTokens,
  agent_cost_usd: ({ receipt }) => receipt.agent?.costUsd,
  agent_cost_is_list_price: ({ receipt }) => receipt.agent?.listPrice,
  files_changed_count: (turn) => turn.filesChanged?.length,
  files_changed: (turn) => turn.filesChanged?.join('\n'),
  outputs_shortened: ({ receipt }) => receipt.compression.outputs,
  output_tokens_saved_estimate: ({ receipt }) => receipt.compression.savedTokens,
  facts_kept: ({ receipt }) => receipt.facts.kept,
  guard_corrections: ({ receipt }) => receipt.facts.corrections,
  net_tokens_saved_estimate: ({ receipt }) => receipt.net.savedTokens,
  net_usd_saved_estimate: ({ receipt }) => receipt.net.savedUsd,
  session: (turn) => turn.sessionId,
  context_tokens: (turn) => turn.contextTokens,
  tokens_saved_with_resends_estimate: ({ saved }) => saved.tokens,
  usd_saved_with_resends_estimate: ({ saved }) => (saved.isPriced ? saved.usd : null),
};

/** One row for each turn, oldest first. A figure that is unknown or does not apply is an empty cell. */
export async function* csvExport(summary: Summary): AsyncGenerator<string> {
  yield stringify([Object.keys(COLUMNS)], { bom: true, record_delimiter: 'windows' });
  for await (const turns of inSlices(turnsOf(summary))) {
    const rows = turns.map((turn) => Object.values(COLUMNS).map((cell) => cell(turn)));
    yield stringify(rows, {
      record_delimiter: 'windows',
      quoted_string: true,
      escape_formulas: true,
      cast: {
        // Some spreadsheets trim a cell before they look for a formula.
        string: (text) => (/^\s/.test(text) ? `'${text}` : text),
        number: (figure) => String(Number(figure.toFixed(6))),
        boolean: String,
      },
    });
  }
}

/** The whole summary as one JSON document, lists oldest first. */
export async function* jsonExport(summary: Summary): AsyncGenerator<string> {
  const { history, outputs, ...figures } = summary;
  const lists: Record<string, unknown[]> = {
    turns: turnsOf(summary),
    sessions: history.filter((row) => row.type === 'session').reverse(),
    outputs: outputs.toReversed(),
  };
  yield JSON.stringify({ version: 1, ...figures }).slice(0, -1);
  for (const [name, list] of Object.entries(lists)) {
    yield `,"${name}":[`;
    let separator = '';
    for await (const rows of inSlices(list)) {
      yield separator + JSON.stringify(rows).slice(1, -1);
      separator = ',';
    }
    yield ']';
  }
  yield '}\n';
}

function turnsOf(summary: Summary): TurnRow[] {
  return summary.history.filter((row) => row.type === 'turn').reverse();
}
