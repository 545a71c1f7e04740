interface WebviewApi<Saved> {
  postMessage(message: unknown): void;
  getState(): Saved | undefined;
  setState(state: Saved): void;
}

declare function acquireVsCodeApi<Saved>(): WebviewApi<Saved>;

export interface Host<Outgoing, Incoming, Saved> {
  post(message: Outgoing): void;
  /** Returns the function that stops listening. */
  listen(listener: (message: Incoming) => void): () => void;
  /** What `save` was last given. It outlives hiding the view and reloading the window. */
  saved(): Saved | undefined;
  save(state: Saved): void;
}

/** The line to the extension host. VS Code allows one call per page. */
export function connectToHost<Outgoing, Incoming, Saved = never>(): Host<Outgoing, Incoming, Saved> {
  const api = acquireVsCodeApi<Saved>();
  return {
    post: (message) => api.postMessage(message),
    listen(listener) {
      const receive = (event: MessageEvent<Incoming>): void => listener(event.data);
      window.addEventListener('message', receive);
      return () => window.removeEventListener('message', receive);
    },
    saved: () => api.getState(),
    save: (state) => api.setState(state),
  };
}
