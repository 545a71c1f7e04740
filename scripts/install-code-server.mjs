import { ensureCodeServer, MISSING_CODE_SERVER } from './code-server.mjs';

if (!ensureCodeServer()) {
  console.error(MISSING_CODE_SERVER);
  process.exitCode = 1;
}
