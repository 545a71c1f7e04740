import type { ReactElement } from 'react';
import type { RouteGroup } from '../../src/telemetry/report/summary';

export const ROUTES: { name: RouteGroup; meaning: string }[] = [
  { name: 'act', meaning: 'Forwarded with a brief' },
  { name: 'passthrough', meaning: 'Forwarded unchanged' },
  { name: 'clarify', meaning: 'A question was asked first' },
  { name: 'answer', meaning: 'Taken as a question to answer' },
  { name: 'direct', meaning: 'Typed in the agent’s terminal' },
];

export function RouteLabel({ group, text }: { group: RouteGroup; text: string }): ReactElement {
  return <span className={`route route-${group}`}>{text}</span>;
}
