import assert from 'node:assert/strict';
import { isExcluded } from '../../src/compress/command/exclude';

describe('compression.exclude', () => {
  for (const [pattern, command, expected] of [
    ['terraform plan', 'terraform plan -out x', true],
    [' Terraform  plan ', 'cd infra && TF_LOG=1 /opt/bin/terraform plan | tail', true],
    ['terraform plan', 'sudo -u ops timeout 60 terraform plan', true],
    ['terraform plan', 'bash -lc "cd infra; terraform plan"', true],
    ['terraform plan', '$plan = terraform.exe plan', true],
    ['terraform * plan', 'terraform -chdir=infra plan', true],
    ['npm run e2e*', 'npm run e2e:web', true],
    ['make *', 'make', true],
    ['./scripts/*.sh', './scripts/report.sh --all', true],
    ['cd infra && make', 'cd infra && make all', true],
    ['terraform plan', 'terraform apply', false],
    ['make', 'makepkg', false],
    ['make', 'echo make; pytest -k make', false],
    ['a.c', 'abc', false],
    ['', 'make', false],
  ]) {
    it(`"${pattern}" ${expected ? 'names' : 'does not name'} ${command}`, () => {
      assert.equal(isExcluded(command, [pattern]), expected);
    });
  }
});
