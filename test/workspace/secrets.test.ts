import assert from 'node:assert/strict';
import fc from 'fast-check';
import { maskRecord, redactSecrets } from '../../src/workspace/secrets';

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
    ...[
      'API key: §',
      'My API key is §.',
      'password "§"',
      'STRIPE_KEY=§',
      'SECRET_KEY_BASE=§',
      'DB_PASSWORD_PROD="§"',
      'stripe_key: §',
      '**Password:** §',
      'the token is `§`, try it',
      'the password for the staging db is §',
      'log in with user ana and password § please',
      'I changed the password to §.',
      'password:§',
      'Password:\n  §',
      'pw - §',
      'Secret access key    = §',
      'X-Api-Key: §',
      '<password>§</password>',
      'sshpass -p § ssh host',
      'docker login -u ana -p § registry.test',
      'la contraseña es §',
      '密码：§，谢谢',
    ].map((template) => [template, 'hunter22x']),
    ['here is my key: § thanks', filler(32)],
    ['use the OpenWeather key §', filler(32)],
    ['MAPS_KEY=§', 'qwertyuiopasdf'],
    ['password is §', 'Tr@ub!dor'],
    ['the password is "§"', 'correct horse'],
    ['  POSTGRES_PASSWORD: §\r\n  PORT: 5432', 'swordfish'],
    ['curl -H "Cookie: session=§" x', filler(24)],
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
      'The API key is missing. The token is base64-encoded. Hash the password to sha256. The secret is in config/prod2.yml.',
      'PRIMARY_KEY=id SORT_KEY=created_at TOKEN_LIMIT=100000 SECRET_KEY_PATH=/etc/keys/app1 TOKEN_URL=https://a.test/v2',
      'Unexpected token 123456. Fix the password reset in auth2.ts. The key is user_id.',
      'password: string',
      'password: hashedPassword',
      'password: req.body.password',
      'Password: never write it to the log',
    ].join('\n');
    assert.equal(redactSecrets(text), text);
  });

  it('gets through a megabyte of near misses', () => {
    for (const unit of [
      'a',
      'sk-',
      'eyJaaaaaaaa',
      '://a:',
      'token="',
      'token=',
      '--',
      'curl ',
      'password for a ',
      'key is a1',
      '_KEY=',
      pem('BEGIN'),
      '漢',
    ]) {
      assert.ok(redactSecrets(unit.repeat(2 ** 20 / unit.length)).length > 0);
    }
  });
});

describe('maskRecord', () => {
  const plant = (value, text) => {
    if (typeof value === 'string') return `${value} ${text}`;
    if (Array.isArray(value)) return value.map((item) => plant(item, text));
    if (typeof value !== 'object' || value === null) return value;
    return Object.fromEntries(Object.entries(value).map(([name, item]) => [name, plant(item, text)]));
  };

  it('masks a secret in every field of any record, labelled there or only elsewhere', () => {
    const property = fc.property(fc.jsonValue(), fc.constantFrom('API key: hunter22x', 'hunter22x'), (value, text) => {
      const record = { rest: plant(value, text), prompt: 'password: hunter22x' };
      const before = JSON.stringify(record);
      assert.doesNotMatch(JSON.stringify(maskRecord(record)), /hunter22x/);
      assert.equal(JSON.stringify(record), before);
    });
    fc.assert(property, { seed: 1, numRuns: 200 });
  });

  it('changes nothing else, not even a word that is also the password', () => {
    const rest = { route: 'passthrough', tokens: 12, files: ['a.ts'], error: null, done: true };
    assert.deepEqual(maskRecord({ prompt: 'PASSWORD=passthrough', ...rest }), {
      prompt: 'PASSWORD=[redacted]',
      ...rest,
    });
  });
});
