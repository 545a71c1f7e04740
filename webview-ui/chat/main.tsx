import { checksView } from './checks/state';
import '../common/base.css';
import './chat.css';
import { createRoot } from 'react-dom/client';
import { App } from './App';
import { attach, focusPrompt, loadDraft, saveDraftNow } from './composer/draft';
import { followNews } from './composer/news';
import { noteStored, sendAgainWhatIsNotStored } from './composer/sending';
import { remembered, switchMemoryTo } from './composer/window-memory';
import { listen, post } from './host';
import { handleShortcut } from './shortcuts';
import { chat, chatAfter } from './store';
import { putInBox } from './turn/Prompt';

listen((message) => {
  if (message.type === 'draft') {
    switchMemoryTo(message.folder);
    loadDraft(remembered().draft ?? message.draft);
    sendAgainWhatIsNotStored();
  }
  if (message.type === 'checks') checksView.set(message.view);
  if (message.type === 'stored') noteStored(message.id);
  if (message.type === 'edit') putInBox(message.card);
  if (message.type === 'attach') attach(message.attachment);
  if (message.type === 'box') followNews(message.news);
  if (message.type === 'focus') focusPrompt();
  chat.set(chatAfter(chat.get(), message));
});

window.addEventListener('keydown', handleShortcut);
window.addEventListener('blur', saveDraftNow);
window.addEventListener('pagehide', saveDraftNow);
window.addEventListener('focus', () => {
  if (document.activeElement === document.body) focusPrompt();
});

const root = document.getElementById('root');
if (root) createRoot(root).render(<App />);
post({ type: 'ready' });
