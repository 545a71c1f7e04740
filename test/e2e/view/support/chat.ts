// The chat view with a stand-in host. The host only stores and echoes: a test posts whatever else should happen.
import { type Card, Draft } from '../../../../src/extension/chat/cards';
import { ViewMessage } from '../../../../src/extension/chat/protocol';
import { waitFor } from '../../../support/wait';
import { chatStatus } from './cards';
import { openView } from './view';

export type ChatView = Awaited<ReturnType<typeof openChat>>;

/** `files` are the paths that complete an @mention. */
export async function openChat({ cards = [], status = chatStatus(), files = [] } = {}) {
  const shown = new Map<string, Card>(cards.map((card) => [card.id, card]));
  const images = new Map<string, Uint8Array>();
  let draft = Draft.parse({ text: '', attachments: [] });

  function answersTo(message: ViewMessage) {
    switch (message.type) {
      case 'ready':
        return [
          { type: 'status', status },
          { type: 'draft', draft },
          { type: 'chat', cards: [...shown.values()], hasEarlier: false },
        ];
      case 'saveDraft':
        draft = message.draft;
        return [];
      case 'findFiles':
        return [{ type: 'files', query: message.query, paths: files.filter((path) => path.includes(message.query)) }];
      case 'box':
        return boxNews(message.request).map((news) => ({ type: 'box', news }));
      default:
        return [];
    }
  }

  function boxNews({ kind, name, bytes, path }) {
    if (kind === 'readImage') return [{ kind: 'image', path, bytes: images.get(path) ?? null }];
    if (kind !== 'addImage') return [];
    images.set(`/images/${name}`, bytes);
    return [{ kind: 'added', added: { image: { name, path: `/images/${name}` } } }];
  }

  const view = await openView('chat', (message, post) => Promise.all(answersTo(ViewMessage.parse(message)).map(post)));
  const { page, post } = view;
  const box = page.getByRole('textbox', { name: 'Prompt', exact: true });
  const cardOf = ({ id }: Card) => page.locator(`[id="${id}"]`);

  /** Shows a new card, or a newer state of one, and returns where it is. */
  async function show(card: Card) {
    shown.set(card.id, card);
    await post({ type: 'card', card });
    return cardOf(card);
  }

  async function setStatus(to) {
    status = to;
    await post({ type: 'status', status });
  }

  const boxHolds = (text: string) => waitFor(`"${text}" in the box`, async () => (await box.inputValue()) === text);
  return { ...view, box, boxHolds, cardOf, show, setStatus, images };
}
