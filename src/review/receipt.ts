import { loadPrices } from '../models/prices';
import type { SmallModelCall } from '../models/usage';
import { smallModelText } from '../telemetry/report/receipt-lines';
import { smallModelSpending } from '../telemetry/report/spending';
import type { Checkout } from '../turn/checkout';

/** The tokens, cost and time of one call, in the words of a turn's receipt. */
export async function receiptOf({ settings }: Checkout, label: string, call: SmallModelCall): Promise<string> {
  const prices = await loadPrices(settings.prices, [call.usage?.model ?? call.model]);
  return `${label}: ${smallModelText(smallModelSpending([call], prices))}`;
}
