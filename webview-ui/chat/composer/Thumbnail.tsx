import { type ReactElement, useEffect, useState } from 'react';
import type { Image } from '../../../src/extension/chat/cards';
import { Button, IconButton } from '../../common/Button';
import { listen, post } from '../host';
import { ask } from './box';

export function Thumbnail({ image, onRemove }: { image: Image; onRemove?: () => void }): ReactElement {
  const { name, path } = image;
  const address = useAddress(path);
  const label = address === null ? `${name} is no longer kept` : name;
  return (
    <span className="thumbnail">
      <Button
        kind="quiet"
        icon={address === null ? 'warning' : undefined}
        title={label}
        aria-label={label}
        onClick={() => post({ type: 'openFile', path })}
      >
        {address && <img src={address} alt="" />}
      </Button>
      {onRemove && <IconButton icon="close" label={`Remove ${name}`} onClick={onRemove} />}
    </span>
  );
}

/** Undefined until the host has answered, and null for a file that is gone. */
function useAddress(path: string): string | null | undefined {
  const [address, setAddress] = useState<string | null>();
  useEffect(() => {
    let made: string | null = null;
    const stop = listen((message) => {
      if (message.type !== 'box' || message.news.kind !== 'image' || message.news.path !== path) return;
      const { bytes } = message.news;
      made = bytes && URL.createObjectURL(new Blob([new Uint8Array(bytes)]));
      setAddress(made);
      stop();
    });
    ask({ kind: 'readImage', path });
    return () => {
      stop();
      if (made) URL.revokeObjectURL(made);
    };
  }, [path]);
  return address;
}
