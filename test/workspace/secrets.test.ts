import assert from 'node:assert/strict';
import { redactSecrets } from '../../src/workspace/secrets';

// Put together here so that no scanner takes this file for a leak.
const filler = (length) => 'a1B2c3D4'.repeat(10).slice(0, length);
const pem = (edge) => `-----${edge} RSA PRIVATE KEY-----`;

describe('redactSecrets', () => {
  const labelled = [
    ['deploy --token=§ --force', 'abc123'],
    ['deploy --api-key § now', 'abc123'],
    ['login --password "§"', 'correct horse'],
    ['export AWS_SECRET_ACCESS_KEY=§', `${filler(20)}/+${filler(18)}`],
    ['DB_PASSWORD=§; make&&run', 'p&ss;w,rd'],
    ['DB_PASS=§ npm start', 'swordfish'],
    ['{"client_secret": "§", "id": 7}', "it's mine"],
    ['{\\"password\\":\\"§\\"}', 'swordfish'],
    ["const apiKey = '§';", 'plainwords'],
    ['password: §\nuser: ana', 'hunter22'],
    ['the password is § for now', 'hunter22'],
    ['postgres://app:§@db.test:5432/shop', 'p@ss'],
    ['https://api.test/v1?access_token=§&page=2', 'abc'],
    ['curl -H "Authorization: Bearer §" x', 'abcdefgh'],
    ['curl -s -u ana:§ https://x.test', 'swordfish'],
    ['post to hooks.slack.com/services/§ now', `T01/B02/${filler(24)}`],
    ['mysql -u root -p§ shop', 'swordfish'],
  ];
  const issued = [
    `sk-ant-api03-${filler(40)}`,
    `sk-proj-${filler(40)}`,
    `ghp_${filler(36)}`,
    `sk_live_${filler(24)}`,
    ...'xoxb- xapp- glpat- pypi-AgE github_pat_ whsec_ npm_ hf_ gsk_ AIza'
      .split(' ')
      .map((prefix) => prefix + filler(32)),
    `SG.${filler(22)}.${filler(43)}`,
    `AKIA${filler(16).toUpperCase()}`,
    `eyJ${filler(20)}.eyJ${filler(30)}.${filler(20)}`,
    `${pem('BEGIN')}\nProc-Type: 4,ENCRYPTED\n${filler(64)}\n${pem('END')}`,
    `${pem('BEGIN')}\n${filler(64)}\n${filler(20)}`,
  ];

  for (const [template, secret] of [...labelled, ...issued.map((token) => ['use § here', token])]) {
    it(`hides ${JSON.stringify(template.replace('§', secret.slice(0, 12)))} and nothing around it`, () => {
      const redacted = redactSecrets(template.replace('§', secret));
      assert.equal(redacted, template.replace('§', '[redacted]'));
      assert.equal(redactSecrets(redacted), redacted);
    });
  }

  it('leaves code, references and talk about secrets alone', () => {
    const text = [
      'max_tokens=4096; token: string; const token = readToken(); connect(password=read_password())',
      'TOKEN=$GITHUB_TOKEN, api_key: "${{ secrets.KEY }}", password=os.environ["DB"]',
      'Add a --token flag. The password is wrong. Use bearer authentication. if (token==other)',
      'task-runner-configuration-v2 sk-learn-compatible-estimator npm_config_registry http://localhost:3000/@me',
      'commit 4b825dc642cb6eb9a060e54bf8d69288fbee4904',
    ].join('\n');
    assert.equal(redactSecrets(text), text);
  });

  it('gets through a megabyte of near misses', () => {
    for (const unit of ['a', 'sk-', 'eyJaaaaaaaa', '://a:', 'token="', 'token=', '--', 'curl ', pem('BEGIN'), '漢']) {
      assert.ok(redactSecrets(unit.repeat(2 ** 20 / unit.length)).length > 0);
    }
  });
});
