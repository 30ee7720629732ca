// The server's API. A tab keeps one request waiting, as browsers allow only six to a host. The rest follow its pulse.
const TOKEN = 'tutti.token';
const WAIT_SECONDS = 25;
const BETWEEN_PULSES = 250;
const AFTER_FAILURE = 2000;

const events = new EventTarget();
const pause = millis => new Promise(done => setTimeout(done, millis));

export const hasToken = () => Boolean(localStorage.getItem(TOKEN));
export const keepToken = token => localStorage.setItem(TOKEN, token.replace(/[^\w.~-]/g, ''));
export const onSignedOut = action => events.addEventListener('signed-out', action);

export function signOut() {
  localStorage.removeItem(TOKEN);
  events.dispatchEvent(new Event('signed-out'));
}

/** Tags a path, so that the names in it stay names. */
export function api(texts, ...names) {
  return 'api/' + String.raw({ raw: texts }, ...names.map(encodeURIComponent));
}

/** `data` is undefined if the answer still has this tag. */
async function send(path, { signal, tag, body }) {
  const response = await fetch(path, {
    signal,
    method: body ? 'POST' : 'GET',
    body: body && JSON.stringify(body),
    headers: { Authorization: `Bearer ${localStorage.getItem(TOKEN)}`, ...(tag && { 'If-None-Match': tag }) },
  });
  if (response.status === 304) return { tag };
  if (response.status === 401) signOut();
  const data = await response.json().catch(() => ({ error: `the server answered with status ${response.status}` }));
  if (data.error !== undefined) throw Object.assign(new Error(data.error), { status: response.status });
  return { data, tag: response.headers.get('ETag') };
}

export const get = async (path, signal) => (await send(path, { signal })).data;
export const post = async (path, body) => (await send(path, { body })).data;

/** Gives each new answer, or null when there is none, and sets the pulse. A hidden tab asks for nothing. */
export async function follow(path, signal, onData) {
  let tag = null;
  while (!signal.aborted) {
    if (tag && document.hidden) {
      await new Promise(shown => document.addEventListener('visibilitychange', shown, { once: true }));
    }
    try {
      const answer = await send(`${path}?wait=${WAIT_SECONDS}`, { signal, tag });
      tag = answer.tag;
      if (answer.data) onData(answer.data);
      events.dispatchEvent(new Event('pulse'));
      await pause(BETWEEN_PULSES);
    } catch (failure) {
      tag = null;
      if (!signal.aborted) onData(null);
      await pause(AFTER_FAILURE);
    }
  }
}

/**
 * Gives the answer at `path()` now, and again whenever it has changed. Returns what asks at once, for when the path
 * has changed. One request is under way at a time, so answers never overtake each other.
 */
export function watch(path, signal, onData, onError, followsPulse = true) {
  let tag = null;
  let busy = false;
  let wanted = false;
  async function refresh() {
    wanted = true;
    while (wanted && !busy && !signal.aborted) {
      wanted = false;
      busy = true;
      const answer = await send(path(), { signal, tag }).catch(failure => ({ failure }));
      busy = false;
      tag = answer.tag;
      if (signal.aborted) return;
      if (answer.data) onData(answer.data);
      // With the server out of reach, the last answer stays, and the banner says so.
      if (answer.failure && answer.failure.status) onError(answer.failure);
    }
  }
  if (followsPulse) events.addEventListener('pulse', refresh, { signal });
  refresh();
  return refresh;
}

/** For what has to be asked of the fleet: asks again so often while the tab is in sight. Returns what asks at once. */
export function poll(path, millis, signal, onData, onError) {
  const refresh = watch(path, signal, onData, onError, false);
  const timer = setInterval(() => document.hidden || refresh(), millis);
  signal.addEventListener('abort', () => clearInterval(timer));
  return refresh;
}
