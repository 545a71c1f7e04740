// Zod compiles a parser for each schema, which takes longer than the few records that a hook reads. A schema looks at
// this setting when it is made, so this file is imported first.
import * as z from 'zod';

z.config({ jitless: true });
