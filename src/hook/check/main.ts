// The script that agents start before every tool call. It loads no package and takes no lock, for speed.
import { answerEvent } from '../event';
import { checkCall } from './check';

// The agent waits for this process, so a snapshot that was given up must not keep it alive.
void answerEvent(checkCall).then(() => process.exit());
