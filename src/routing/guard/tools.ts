import { wordSet } from '../../text/cues';

/** Names that are written like ordinary words, or whose capitals ("TypeScript") do not make them symbols. */
export const TOOLS = wordSet(`
  npm pnpm yarn bun npx pip pipx uv poetry conda cargo maven gradle webpack vite rollup esbuild babel eslint tslint prettier biome ruff
  jest vitest mocha pytest unittest rspec junit cypress playwright selenium react preact vue svelte angular nuxt express fastify
  django flask fastapi rails laravel redux zustand tailwind bootstrap sass scss css html lodash axios zod yup joi pydantic prisma
  postgres postgresql mysql mssql sqlite mariadb mongodb redis memcached kafka rabbitmq elasticsearch docker podman kubernetes helm terraform
  aws s3 gcp azure github gitlab python java javascript typescript rust ruby kotlin swift php node deno bash zsh json jsonl yaml toml xml csv tsv
  http https grpc graphql tcp udp utc png jpg svg webp pdf ios android linux windows macos chrome firefox safari sentry
`);
