import { type ComponentProps, memo, type ReactElement } from 'react';
import ReactMarkdown, { type Components, type ExtraProps } from 'react-markdown';
import remarkGfm from 'remark-gfm';
import type { FileLinks } from '../../../src/extension/chat/file-links';
import { Button } from '../../common/Button';
import { post } from '../host';
import { ErrorBoundary } from '../parts/ErrorBoundary';
import { CodeBlock } from './CodeBlock';
import { LongText } from './LongText';
import { linkFileLines } from './link-file-lines';
import { linkTarget } from './link-target';
import { isAffordableMarkdown } from './markdown-cost';

/** Never an anchor: the editor would follow its address by itself. */
function Link({ href = '', children }: ComponentProps<'a'>): ReactElement {
  const message = linkTarget(href);
  if (!message) return <span>{children}</span>;
  return (
    <Button
      kind="link"
      role="link"
      title={message.type === 'openFile' ? message.path : href}
      onClick={() => post(message)}
    >
      {children}
    </Button>
  );
}

function Fenced({ node }: ExtraProps): ReactElement {
  const code = node?.children[0];
  const text = code?.type === 'element' ? code.children[0] : undefined;
  return <CodeBlock code={text?.type === 'text' ? text.value.replace(/\n$/, '') : ''} />;
}

const COMPONENTS: Components = {
  a: Link,
  pre: Fenced,
  img: ({ alt }) => <span className="muted">[image{alt && `: ${alt}`}]</span>,
  input: ({ checked }) => (
    <span role="img" aria-label={checked ? 'Done' : 'To do'}>
      {checked ? '☑' : '☐'}
    </span>
  ),
  h1: 'h3',
  h2: 'h3',
};

/** HTML shows as text, images are never fetched, and only web addresses and files can be opened. */
export const Markdown = memo(function Markdown({
  text,
  links = {},
}: {
  text: string;
  links?: FileLinks;
}): ReactElement {
  const plain = <LongText text={text} lines={40} />;
  if (!isAffordableMarkdown(text)) return plain;
  return (
    <ErrorBoundary key={text} fallback={plain}>
      <div className="markdown">
        <ReactMarkdown remarkPlugins={[remarkGfm, [linkFileLines, links]]} components={COMPONENTS}>
          {text}
        </ReactMarkdown>
      </div>
    </ErrorBoundary>
  );
});
