// Installs llama.cpp's server from conda-forge, unless it is there, and prints its path.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { CACHE, installFromConda } from './conda.mjs';

const folder = join(CACHE, 'llama.cpp');
const server = process.env.LLAMA_SERVER ?? join(folder, 'bin', 'llama-server');
// The other builds bring CUDA along.
if (!existsSync(server) && !process.env.LLAMA_SERVER) installFromConda(folder, 'llama.cpp=9222=cpu*');
if (existsSync(server)) console.log(server);
else {
  console.error('llama-server is missing. Set LLAMA_SERVER to its path, or put micromamba on PATH.');
  process.exitCode = 1;
}
