import type { HostMessage, PanelMessage } from '../../src/extension/telemetry/protocol';
import { connectToHost } from '../common/host';

export const host = connectToHost<PanelMessage, HostMessage>();
