#!/usr/bin/env node
import { join } from 'node:path';
import { runWithCompiledCode } from '../workspace/compiled-code';
import { homeFolder } from '../workspace/state-folder';

// The editor's `prpt` sets this to start on Electron. It would break each Electron app that an agent or a check runs.
delete process.env.ELECTRON_RUN_AS_NODE;

runWithCompiledCode(__dirname, 'prpt-main.cjs', join(homeFolder(process.env), 'compiled'));
