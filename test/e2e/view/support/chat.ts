// The chat view with a stand-in host. The host only stores and echoes: a test posts whatever else should happen.
import { type Card, Draft } from '../../../../src/extension/chat/cards';
import { ViewMessage } from '../../../../src/extension/chat/protocol';
import { StepFeed } from '../../../../src/extension/chat/steps/feed';
import { waitFor } from '../../../support/wait';
import { chatStatus } from './cards';
import { openView } from './view';

export type ChatView = Awaited<ReturnType<typeof openChat>>;

/** `files` are the paths that complete an @mention, and `steps` has each card's steps by its id. */
export async function openChat({ cards = [], status = chatStatus(), files = [], steps = {} } = {}) {
  const shown = new Map<string, Card>(cards.map((card) => [card.id, card]));
  const images = new Map<string, Uint8Array>();
  let draft = Draft.parse({ text: '', attachments: [] });
  const news = [];
  const source = { follow: (id) => () => steps[id] ?? [], cwdOf: () => '/project', tasksBefore: () => [] };
  const feed = new StepFeed(source, (each) => news.push({ type: 'steps', ...each }));

  function answersTo(message: ViewMessage) {
    switch (message.type) {
      case 'showSteps':
        feed.show(message, message.count);
        return news.splice(0);
      case 'ready':
        feed.forgetAll();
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
        return boxNews(message.request).map((each) => ({ type: 'box', news: each }));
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

  async function setSteps({ id }: Card, to) {
    steps[id] = to;
    feed.update(id);
    for (const message of news.splice(0)) await post(message);
  }

  async function setStatus(to) {
    status = to;
    await post({ type: 'status', status });
  }

  const boxHolds = (text: string) => waitFor(`"${text}" in the box`, async () => (await box.inputValue()) === text);
  return { ...view, box, boxHolds, cardOf, show, setSteps, setStatus, images };
}
