import { useEffect, useState } from 'react';
import type { HostMessage, PanelUsageQuery, Scope } from '../../src/extension/telemetry/protocol';
import { host } from './host';

const USUAL_DAYS = 30;

/** Until the user chooses, a project that had nothing recorded when the panel opened gives way to all projects. */
export function useScope({ scope: chosen, overview, usage }: HostMessage) {
  const [wasEmpty, setWasEmpty] = useState<boolean | null>(null);
  const [query, setQuery] = useState<PanelUsageQuery>({ by: 'project', days: USUAL_DAYS, session: null });
  const [hadUsage, setHadUsage] = useState<boolean | null>(null);
  if (wasEmpty === null && overview) setWasEmpty(overview.isEmpty && !overview.isPartial);
  if (hadUsage === null && usage) {
    setHadUsage(!usage.isEmpty);
    if (!usage.isEmpty && usage.rows.length === 0) setQuery({ ...query, days: null });
  }
  const scope: Scope = chosen ?? (wasEmpty && hadUsage !== false ? 'all' : 'project');
  useEffect(() => {
    if (scope === 'all') host.post({ type: 'findUsage', query });
  }, [scope, query]);
  return { scope, query, setQuery };
}
