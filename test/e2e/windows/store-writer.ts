// Another process on the same store: `count` adds to a session's title 25 times, and `hold` keeps the lock for ever.
import { openStore, updateSession } from '../../../src/session/store';

const [, , job, folder] = process.argv;
const store = openStore(folder, { warn: console.error });

if (job === 'hold') {
  await store.locked(() => new Promise(() => setInterval(() => console.log('holding'), 50)));
}
for (let count = 0; count < 25; count++) {
  await updateSession(store, 'shared', (session) => ({ ...session, title: `${session.title ?? ''}x` }));
}
