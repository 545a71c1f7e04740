// The messages between the telemetry panel and the host. The host reads the log and words the figures; the panel
// receives aggregates and one page of rows, whatever the size of the log.
import * as z from 'zod';
import { NormalizerName } from '../../routing/decision';
import type { LimitLine, Statement } from '../../telemetry/report/overview-wording';
import type { TurnCells } from '../../telemetry/report/row-wording';
import type { FamilyTotal, OutputRow, RouteGroup } from '../../telemetry/report/summary';
import type { TotalLine } from '../../telemetry/report/totals';
import type { LabelledValue } from '../../telemetry/report/wording';
import { GROUPINGS } from '../../telemetry/usage/groupings';
import type { DearLine, ShareLine, UsageLine } from '../../telemetry/usage/wording';

const message = <Type extends string, Shape extends z.ZodRawShape>(type: Type, shape: Shape) =>
  z.object({ type: z.literal(type), ...shape });

const Search = z.object({ text: z.string(), page: z.int().nonnegative() });
export const TurnQuery = Search.extend({
  route: z.enum(['act', 'passthrough', 'clarify', 'answer', 'direct']).nullable(),
});
export type TurnQuery = z.infer<typeof TurnQuery>;
export const OutputQuery = Search.extend({ effect: z.enum(['confirmed', 'unconfirmed', 'left alone']).nullable() });
export type OutputQuery = z.infer<typeof OutputQuery>;

/** A null `days` is all time. With a `session`, the period does not matter. */
export const PanelUsageQuery = z.object({
  by: z.enum(GROUPINGS),
  days: z.int().positive().nullable(),
  session: z.string().nullable(),
});
export type PanelUsageQuery = z.infer<typeof PanelUsageQuery>;

export const PanelMessage = z.discriminatedUnion('type', [
  /** Sent on every load of the panel. */
  message('ready', {}),
  message('findTurns', { query: TurnQuery }),
  message('findOutputs', { query: OutputQuery }),
  /** The id of a turn or a session change. */
  message('open', { id: z.string() }),
  message('diffPrompt', { id: z.string() }),
  message('diffOutput', { id: z.string() }),
  message('diffReplay', { id: z.string() }),
  message('export', { format: z.enum(['json', 'csv']) }),
  message('findUsage', { query: PanelUsageQuery }),
  message('switchRolloverOn', {}),
  message('clear', {}),
  message('openSettings', {}),
  message('enterPrice', { model: z.string() }),
  /** A null normalizer is the one in the settings. */
  message('replay', { normalizer: NormalizerName.nullable(), last: z.int().positive() }),
  message('cancelReplay', {}),
]);
export type PanelMessage = z.infer<typeof PanelMessage>;

export type ChartMark = 'restart' | 'rollover' | 'compaction';

export interface ChartBar {
  id: string;
  prompt: string;
  /** `place` is in the list of agents, and picks its colour. */
  agent: { name: string; place: number } | null;
  /** Null when the agent's usage is unknown. */
  tokens: { cached: number; fullPrice: number; output: number } | null;
  contextTokens: number | null;
  /** A restart or a rollover came just before this turn, and a compaction during it. */
  marks: ChartMark[];
}

export interface ConstraintLine {
  constraint: string;
  outcome: string;
  isBroken: boolean;
  /** The latest command or file, and its turn. */
  target: string;
  turnId: string;
}

export interface Overview {
  isEmpty: boolean;
  /** Older events are still being read, so the figures will grow. */
  isPartial: boolean;
  isRecording: boolean;
  retentionDays: number;
  warnings: string[];
  unpricedModels: string[];
  costs: Statement[];
  limits: LimitLine[];
  context: string;
  constraints: ConstraintLine[];
  moreConstraints: number;
  account: Statement;
  totals: TotalLine[];
  cellNotes: string;
  /** The latest turns that started an agent, oldest first. */
  bars: ChartBar[];
  routes: Record<RouteGroup, number>;
  families: FamilyTotal[];
}

export interface Page<Row> {
  rows: Row[];
  page: number;
  /** How many matching rows come before this page, and how many match in all. */
  offset: number;
  total: number;
}

export type HistoryLine = { id: string; time: string; text: string } & (
  | { type: 'turn'; route: string; group: RouteGroup; trouble: string | null; cells: TurnCells }
  | { type: 'session'; title: string; net: string }
);

export interface OutputLine extends Pick<OutputRow, 'id' | 'command' | 'family' | 'reason' | 'effect'> {
  time: string;
  /** What the agent would have seen and what it saw, in estimated tokens. */
  size: string;
}

export interface TurnDetail {
  type: 'turn';
  id: string;
  heading: string;
  prompt: string;
  attachments: string[];
  clarification: { question: string; answer: string } | null;
  route: string;
  group: RouteGroup;
  reason: string;
  spec: LabelledValue[];
  facts: { kind: string; text: string }[];
  moreFacts: number;
  corrections: string[];
  forward: string | null;
  context: string | null;
  outputs: OutputLine[];
  moreOutputs: number;
  result: LabelledValue[];
  receipt: LabelledValue[];
}

export interface SessionDetail {
  type: 'session';
  id: string;
  title: string;
  heading: string;
  figures: LabelledValue[];
  kept: string[];
  leftBehind: string[];
}

export interface ReplayLine {
  id: string;
  kind: 'prompt' | 'output';
  subject: string;
  outcome: 'same' | 'different' | 'skipped';
  change: string;
  /** False when only the route changed. */
  textsDiffer: boolean;
}

export type ReplayState =
  | { status: 'idle' }
  | { status: 'running'; done: number; total: number }
  | { status: 'failed'; problem: string }
  | { status: 'finished'; summary: LabelledValue[]; lines: ReplayLine[]; moreLines: number };

export interface UsageView {
  query: PanelUsageQuery;
  notice: string;
  isEmpty: boolean;
  periods: { days: number | null; title: string; headline: string; tokens: string; note: string }[];
  /** Set while one session is shown. */
  sessionTitle: string | null;
  rows: UsageLine[];
  moreRows: number;
  shares: { unit: 'cost' | 'tokens'; lines: ShareLine[] };
  dearestSessions: DearLine[];
  dearestSteps: DearLine[];
  rollover: { sentence: string; isOn: boolean };
  limits: LimitLine[];
  unpricedModels: string[];
  warnings: string[];
}

export type Scope = 'project' | 'all';

export interface PanelState {
  scope: Scope;
  usage: UsageView;
  /** How much of the first scan is done, in percent. */
  usageProgress: number;
  overview: Overview;
  turns: Page<HistoryLine>;
  outputs: Page<OutputLine>;
  detail: TurnDetail | SessionDetail;
  replay: ReplayState;
  normalizers: NormalizerName[];
}

/** The parts of the panel's state that have changed. */
export type HostMessage = Partial<PanelState>;
