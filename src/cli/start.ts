#!/usr/bin/env node
// Compiling is a large part of a short run, so V8 is set up before any other code is loaded.
import Module from 'node:module';
import { setFlagsFromString } from 'node:v8';

// The offline rules are long patterns that run once. This pass takes longer than they do.
setFlagsFromString('--no-regexp-peephole-optimization');
// Node 22 and later can keep the code that they compile on this machine.
(Module as { enableCompileCache?: () => unknown }).enableCompileCache?.();
// The editor's `prpt` sets this to start on Electron. It would break each Electron app that an agent or a check runs.
delete process.env.ELECTRON_RUN_AS_NODE;

void import('./main');
