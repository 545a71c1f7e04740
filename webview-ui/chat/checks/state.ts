import type { ChecksRequest, ChecksView } from '../../../src/extension/chat/checks/messages';
import { post } from '../host';
import { createStore } from '../store';

export const checksView = createStore<ChecksView>({ commands: [], offered: [], running: null, errors: null });

export const ask = (request: ChecksRequest): void => post({ type: 'checks', request });
