import { parseArgs } from 'node:util';

export const options = parseArgs({
  allowPositionals: true,
  options: {
    list: { type: 'boolean' },
    /** A folder for a processor profile of each `prpt` that runs. */
    profile: { type: 'string' },
    /** A command that starts ccusage. It adds the rows that compare with it. */
    ccusage: { type: 'string' },
  },
});
