import assert from 'node:assert/strict';
import { changes, turn } from './support/cards';
import { openChat } from './support/chat';
import { button } from './support/controls';
import { assertLooksRight } from './support/looks';

const INSTALL = 'npm install --save-dev a-package-with-a-long-name <img src=x>';

describe('undo on a card', () => {
  it("lists each command's files under it, folds a rewound turn, and looks right", async () => {
    const files = changes(
      { path: 'notes.md', by: 'user' },
      { path: 'package.json', during: INSTALL },
      { path: 'src/api.ts', by: 'git' },
      { path: 'src/format.ts', during: 'npm run format' },
      'src/retry.ts',
      { path: 'yarn.lock', during: INSTALL },
    );
    const sentBack = { before: 'before', after: 'after', paths: ['tsconfig.json'] };
    const kept = turn({ lastMessage: 'Done.', changes: { ...files, sentBack } });
    const gone = {
      lastMessage: 'A wrong reply.',
      changes: changes('src/retry.ts'),
      undone: ['src/retry.ts'],
      isRewound: true,
    };
    const rewound = turn({ prompt: 'Rewrite the whole retry module around a global timer', ...gone });
    const chat = await openChat({ cards: [kept, rewound] });

    const rows = chat.cardOf(kept).locator('.changed-files').locator('.during code, .name');
    assert.deepEqual(await rows.allTextContents(), [
      'retry.ts',
      INSTALL,
      'package.json',
      'yarn.lock',
      'npm run format',
      'format.ts',
      'notes.md',
      'api.ts',
    ]);
    assert.equal(await chat.page.getByText('A wrong reply.').isVisible(), false);
    await assertLooksRight(chat, 'undo');

    await button(chat.cardOf(kept), 'Edit and retry from here').click();
    assert.deepEqual(await chat.next('undo'), { type: 'undo', cardId: kept.id, rewind: true });
    await chat.page.getByText('Rewound: Rewrite').click();
    await chat.page.getByText('A wrong reply.').waitFor();
    await assertLooksRight(chat, 'undo-unfolded');
    await button(chat.cardOf(rewound), 'Bring back').click();
    assert.deepEqual(await chat.next('redo'), { type: 'redo', cardId: rewound.id });
  });
});
