// npm run bench:wide -- [row or the start of one]... [--list] [--profile FOLDER] [--ccusage COMMAND]
import { options } from './wide/options';
import { list, run } from './wide/run';

await (options.values.list ? list() : run(options.positionals));
