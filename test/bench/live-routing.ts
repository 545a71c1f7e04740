// What routing adds to the small model's own time on a login: in a new process, and through the running agent.
import { surveyAhead } from '../../src/routing/model/repository';
import { liveRouter } from '../e2e/agents/live-router';
import { AGENTS, cleanUp, startSession } from '../e2e/agents/set-up';
import { percentile } from '../routing/corpus';
import { inAskedForm, specReply } from '../support/small-model';

const ROUNDS = 7;
const reply = (request) => inAskedForm(request, specReply());

export async function measureLiveRouting() {
  const results = [];
  for (const agent of AGENTS) {
    const { box, model, slot } = await startSession(agent);
    const routers = { fresh: await liveRouter(box), live: await liveRouter(box, slot) };
    for (const isTyped of [true, false]) {
      const times = { fresh: [], live: [] };
      for (let round = 0; round < ROUNDS; round++) {
        for (const [way, route] of Object.entries(routers)) {
          model.scriptSmall(reply);
          // The sidebar does this while the prompt is typed. A prompt that is pasted and sent at once goes without.
          if (isTyped) await surveyAhead(box.project, box.env);
          const start = performance.now();
          const { failure } = await route('Fix the retry delay');
          if (failure) throw new Error(failure);
          times[way].push(performance.now() - start);
        }
      }
      const label = `${agent}, ${isTyped ? 'typed' : 'pasted and sent at once'}`;
      results.push({ label, fresh: percentile(times.fresh, 0.5), live: percentile(times.live, 0.5) });
    }
    await cleanUp();
  }
  return results;
}
