export const GROUPINGS = ['day', 'week', 'month', 'project', 'model', 'session'] as const;
export type Grouping = (typeof GROUPINGS)[number];
