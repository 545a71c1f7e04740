// V8 takes only code that was compiled under the same flags. So Node's own modules are loaded before those change,
// and the resident process has a folder of its own for ours.
import 'node:child_process';
import 'node:fs/promises';
import 'node:timers/promises';
import 'node:zlib';
import { join } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { RESIDENT_COMMAND } from '../agents/hooks/runtime';
import { runWithCompiledCode } from '../workspace/compiled-code';

const SAVING_MEMORY = ['--no-opt', '--optimize-for-size', '--semi-space-growth-factor=1'];
/** This pass takes longer than the rules' long patterns do. */
const SAVING_TIME = '--no-regexp-peephole-optimization';

const isResident = process.argv[2] === RESIDENT_COMMAND;
if (isResident) for (const flag of [...SAVING_MEMORY, SAVING_TIME]) setFlagsFromString(flag);
runWithCompiledCode(__dirname, 'hook-main.cjs', join(__dirname, isResident ? 'compiled-resident' : 'compiled'));
