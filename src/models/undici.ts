// Loaded on first use. The named exports of a CommonJS package do not survive a bundled import().
export { EnvHttpProxyAgent, fetch } from 'undici';
