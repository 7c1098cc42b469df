// Searches over the WebSocket, or by plain HTTP while that is down, and keeps trying to get it back.

const RETRY_MILLISECONDS = { first: 250, most: 5000 };
/** A phone that slept can hold a socket that looks open and never answers. */
const SILENCE_MILLISECONDS_MAX = 5000;
const STATES = { connected: "Connected", plain: "HTTP only", offline: "Reconnecting" };

const light = document.getElementById("light");
/** By id, the requests that the socket has yet to answer. */
const waiting = new Map();
let [socket, lastId, retry, onReturn] = [null, 0, RETRY_MILLISECONDS.first, null];

function show(state) {
  if (light.dataset.state === state) return;
  [light.dataset.state, light.textContent] = [state, STATES[state]];
}

/** `refresh` is called each time the socket opens, since the server may have other data by then. */
export function connect(refresh = onReturn) {
  onReturn = refresh;
  const ours = (socket = new WebSocket(new URL("ws", location.href.replace(/^http/, "ws"))));
  ours.onopen = () => {
    retry = RETRY_MILLISECONDS.first;
    show("connected");
    onReturn();
  };
  ours.onmessage = ({ data }) => {
    const answer = JSON.parse(data);
    waiting.get(answer.id)?.(answer);
  };
  ours.onclose = () => giveUp(ours);
}

function giveUp(dead) {
  if (socket !== dead) return;
  socket = null;
  dead.close();
  if (light.dataset.state !== "plain") show("offline");
  for (const settle of waiting.values()) settle(null);
  setTimeout(connect, retry);
  retry = Math.min(retry * 2, RETRY_MILLISECONDS.most);
}

/** Resolves to the answer, or to `{ error }`. */
export async function search(request) {
  const answer = socket?.readyState === WebSocket.OPEN && (await overSocket(request));
  return answer || call("search", request);
}

function overSocket(request) {
  const [id, ours] = [++lastId, socket];
  return new Promise((resolve) => {
    const timer = setTimeout(() => giveUp(ours), SILENCE_MILLISECONDS_MAX);
    waiting.set(id, (answer) => {
      clearTimeout(timer);
      waiting.delete(id);
      resolve(answer);
    });
    ours.send(JSON.stringify({ ...request, id }));
  });
}

/** A GET, or with a body a POST. Resolves to the answer, or to `{ error }`. */
export async function call(path, body, signal) {
  const isSocketDown = () => !signal?.aborted && light.dataset.state !== "connected" && light.dataset.state !== "connecting";
  try {
    const answer = await (await fetch(path, { method: body ? "POST" : "GET", body: JSON.stringify(body), signal })).json();
    if (isSocketDown()) show("plain");
    return answer;
  } catch {
    if (isSocketDown()) show("offline");
    return { error: "the server cannot be reached" };
  }
}
