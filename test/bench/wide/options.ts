import { parseArgs } from 'node:util';

export const options = parseArgs({
  allowPositionals: true,
  options: {
    list: { type: 'boolean' },
    /** A folder for a processor profile of each `prpt` that runs. */
    profile: { type: 'string' },
    /** The `dist/main.node.js` of ccusage, which needs Node 22. It becomes the yardstick for usage. */
    ccusage: { type: 'string' },
  },
});
