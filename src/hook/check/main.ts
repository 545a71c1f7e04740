// The script that agents start before every tool call. It loads no package and takes no lock, for speed.
import { answerEvent } from '../event';
import { checkCall } from './check';

void answerEvent(checkCall);
