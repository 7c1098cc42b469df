// The admin page. Whatever a box holds is put on the page as text, never as markup.

const SAMPLES = 60;
const PAGE_ROWS = 15;
const EVENTS_MAX = 300;

const $ = (id) => document.getElementById(id);
const count = (number) => number.toLocaleString("en", { maximumFractionDigits: number < 10 ? 1 : 0 });
const boxPath = (uuid) => `boxes/${encodeURIComponent(uuid)}`;
let token = sessionStorage.getItem("token") ?? "";

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** Throws the server's cause, with the status and the rest of its answer. */
async function call(method, path, body) {
  const headers = token ? { Authorization: `Bearer ${token}` } : {};
  const response = await fetch(path, { method, headers, body });
  if (response.ok) return response;
  const answer = await response.json();
  throw Object.assign(new Error(answer.error), { status: response.status, answer });
}

/** A WebSocket that opens again when it is lost. Returns the way to close it for good. */
function stream(path, query, onMessage, onLoss = () => {}) {
  let socket;
  let retry;
  const open = () => {
    const url = new URL(path, location.href.replace(/^http/, "ws"));
    url.search = new URLSearchParams(token ? { ...query, token } : query);
    socket = new WebSocket(url);
    socket.onmessage = (message) => onMessage(JSON.parse(message.data));
    socket.onclose = () => {
      onLoss();
      retry = setTimeout(open, 1000);
    };
  };
  open();
  return () => {
    clearTimeout(retry);
    socket.onclose = socket.onmessage = null;
    socket.close();
  };
}

// Charts

const CHARTS = [
  ["Updates / s", "blue", ({ api }) => api.update_status],
  ["Calls / s", "accent", ({ lua }) => lua.lua_call_function],
  ["Posts / s", "good", ({ api }) => api.box_request],
  ["Script errors / s", "bad", ({ lua }) => lua.lua_error + lua.lua_unexpected_return],
  ["Failed posts / s", "bad", ({ api }) => api.box_request_error + api.box_bad_response],
  ["50 ms late / s", "bad", ({ server }) => server.timers_fired - server.timers_within_ms[50]],
].map(([title, colour, total]) => {
  const svg = document.createElementNS("http://www.w3.org/2000/svg", "svg");
  svg.setAttribute("viewBox", `0 0 ${SAMPLES - 1} 100`);
  svg.setAttribute("preserveAspectRatio", "none");
  svg.style.color = `var(--${colour})`;
  svg.append(...["polygon", "polyline"].map((tag) => document.createElementNS(svg.namespaceURI, tag)));
  const [latest, peak] = [element("strong", {}, "–"), element("small")];
  $("charts").append(element("figure", { className: "card" }, element("figcaption", {}, title), latest, peak, svg));
  return { total, svg, latest, peak, rates: [] };
});

let lastStats = null;

function showStats(stats) {
  const { uptime_seconds: uptime, journal_failing: isFailing } = stats.server;
  const age = uptime < 120 ? `${uptime} s` : uptime < 7200 ? `${Math.floor(uptime / 60)} min` : `${Math.floor(uptime / 3600)} h`;
  showConnection(isFailing ? "The journal cannot be written" : `Live, up ${age}`, isFailing);
  for (const { total, svg, latest, peak, rates } of lastStats ? CHARTS : []) {
    rates.push(Math.max(0, total(stats) - total(lastStats)));
    rates.splice(0, rates.length - SAMPLES);
    const most = Math.max(...rates);
    const left = SAMPLES - rates.length;
    const points = rates.map((rate, at) => `${left + at},${100 - (100 * rate) / (most || 1)}`).join(" ");
    svg.firstChild.setAttribute("points", `${left},100 ${points} ${SAMPLES - 1},100`);
    svg.lastChild.setAttribute("points", points);
    latest.textContent = count(rates.at(-1));
    peak.textContent = `peak ${count(most)}`;
  }
  lastStats = stats;
  refresh();
}

function showConnection(text, isBad) {
  Object.assign($("connection"), { textContent: text, className: isBad ? "error" : "" });
}

// The list of boxes

/** The uuid that each page so far starts after. */
let pages = [""];
let nextPage = null;
let listings = 0;

async function listBoxes() {
  const listing = ++listings;
  const query = new URLSearchParams({ prefix: $("prefix").value, after: pages.at(-1), limit: PAGE_ROWS });
  const { total, boxes, next } = await (await call("GET", `boxes?${query}`)).json();
  if (listing !== listings) return;
  nextPage = next;
  $("total").textContent = count(total);
  $("no-boxes").hidden = boxes.length > 0;
  $("previous").disabled = pages.length === 1;
  $("next").disabled = next === null;
  $("next").parentElement.hidden = pages.length === 1 && next === null;
  // Rows are kept, so that a refresh takes neither the focus nor a click.
  const rows = $("rows");
  while (rows.children.length > boxes.length) rows.lastChild.remove();
  boxes.forEach((box, at) => {
    const row = rows.children[at] ?? rows.appendChild(newRow());
    const [name, state, every, calls, errors] = row.children;
    name.firstChild.textContent = box.uuid;
    Object.assign(state, { textContent: box.state, className: box.state });
    every.textContent = `${box.timer_interval} s`;
    calls.textContent = count(box.calls);
    errors.textContent = count(box.errors);
    errors.classList.toggle("error", box.errors > 0);
  });
}

function newRow() {
  const name = element("button", { onclick: () => openBox(name.textContent) });
  const cells = ["", "number wide", "number", "number"].map((className) => element("td", { className }));
  return element("tr", {}, element("td", {}, name), ...cells);
}

function refresh() {
  listBoxes().catch((error) => showConnection(error.message, true));
  if ($("detail").open) showBox().catch(showFailure);
}

function turnTo(starts) {
  pages = starts;
  refresh();
}

$("prefix").oninput = () => turnTo([""]);
$("next").onclick = () => turnTo([...pages, nextPage]);
$("previous").onclick = () => turnTo(pages.slice(0, -1));

// One box

let opened = "";

function setText(node, text) {
  // Setting the same text again would undo a selection.
  if (node.textContent !== text) node.textContent = text;
}

async function showBox() {
  const box = await (await call("GET", boxPath(opened))).json();
  if (box.uuid !== opened) return;
  const facts = Object.entries({
    "State": box.lost_globals ? `${box.state}; its globals started afresh after a restart` : box.state,
    "Posts to": `${box.https ? "https" : "http"}://${box.host}:${box.port}${box.base_path}`,
    "Next call": box.next_evaluation ?? "none",
    "Stop": box.stop ?? "never",
    "Calls": `${count(box.calls)}, with ${count(box.errors)} errors`,
    "Last error": box.last_error ?? "none",
    "Constants": JSON.stringify(box.constants),
    "Status": JSON.stringify(box.current_status),
    "Status before": JSON.stringify(box.previous_status),
  });
  if (!$("facts").children.length) $("facts").append(...facts.flatMap(([name]) => [element("dt", {}, name), element("dd")]));
  facts.forEach(([, value], at) => setText($("facts").children[2 * at + 1], value));
  setText($("script"), box.lua_script.split("\n").map((line, at) => `${String(at + 1).padStart(3)}  ${line}`).join("\n"));
}

function showResult(text, className = "") {
  Object.assign($("result"), { textContent: text, className });
}

function showFailure(error) {
  showResult(error.message, "error");
}

/** A handler that shows its failure in the box's dialog. */
const action = (work) => (event) => {
  event.preventDefault();
  work().then(refresh, showFailure);
};

async function openBox(uuid) {
  opened = $("detail-title").textContent = uuid;
  showResult("");
  $("facts").replaceChildren();
  $("script").textContent = "";
  await showBox().catch(showFailure);
  $("detail").showModal();
}

$("evaluate").onclick = action(async () => {
  const { path, body, delay, printed } = await (await call("POST", `${boxPath(opened)}/evaluate`)).json();
  const returned = path === null ? "returned no action" : `returned ${path} ${JSON.stringify(body)}`;
  showResult([...printed, returned + (delay ? `, and a delay of ${delay} s` : "")].join("\n"));
});

$("update").onsubmit = action(async () => {
  await call("PUT", `${boxPath(opened)}/status`, $("update").elements.status.value);
  showResult("");
});

$("replay").onclick = action(async () => {
  const href = URL.createObjectURL(await (await call("GET", `${boxPath(opened)}/replay`)).blob());
  element("a", { href, download: `${opened}.replay` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
});

$("delete").onclick = action(async () => {
  if (!confirm(`Delete ${opened}, with its globals and its replay?`)) return;
  await call("DELETE", boxPath(opened));
  $("detail").close();
});

$("watch").onclick = () => {
  $("follow").value = opened;
  follow();
  $("detail").close();
  $("debug").scrollIntoView({ block: "nearest" });
};

// A new box

$("new").onclick = () => {
  $("create").elements.uuid.value ||= `bot-${Math.random().toString(36).slice(2, 8)}`;
  $("creator").showModal();
};

function requestOf(form) {
  const { url, constants, init_status, ...fields } = Object.fromEntries(new FormData(form));
  const { protocol, hostname, port, pathname } = new URL(url);
  const https = protocol === "https:";
  const given = Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== ""));
  const request = { ...given, timer_interval: Number(given.timer_interval), https, host: hostname, port: Number(port || (https ? 443 : 80)), base_path: pathname };
  // These go as they were typed: parsing would round a large integer before the server could refuse it.
  const typed = Object.entries({ constants, init_status }).map(([name, text]) => {
    try {
      JSON.parse(text.trim() || "{}");
    } catch (error) {
      throw new Error(`${name}: ${error.message}`, { cause: error });
    }
    return `"${name}":${text.trim() || "{}"},`;
  });
  return `{${typed.join("")}${JSON.stringify(request).slice(1)}`;
}

$("create").onsubmit = async (event) => {
  event.preventDefault();
  const { uuid, lua_script: script } = event.target.elements;
  try {
    await call("POST", "boxes", requestOf(event.target));
    uuid.value = $("create-error").textContent = "";
    $("creator").close();
    refresh();
  } catch (error) {
    $("create-error").textContent = error.message;
    if (error.answer?.line) {
      const lines = script.value.split("\n").slice(0, error.answer.line);
      const end = lines.join("\n").length;
      script.focus();
      script.setSelectionRange(end - lines.at(-1).length, end);
    }
  }
};

for (const button of document.querySelectorAll("[data-close]")) button.onclick = () => button.closest("dialog").close();

// The debug stream

let stopFollowing = () => {};
let arrived = [];

function follow() {
  stopFollowing();
  clearEvents();
  const uuid = $("follow").value;
  stopFollowing = stream("debug", uuid ? { uuid } : {}, (event) => {
    if (arrived.push(event) > 2 * EVENTS_MAX) arrived = arrived.slice(-EVENTS_MAX);
  });
}

function clearEvents() {
  arrived = [];
  $("events").replaceChildren();
  $("no-events").hidden = false;
}

/** Events may come by the thousand, so they are shown in batches. */
function showEvents() {
  if (!arrived.length || $("pause").ariaPressed === "true") return;
  const items = arrived.splice(0).slice(-EVENTS_MAX).map((event) => {
    const failure = event.error_reason ?? (event.url && `${event.url}: ${event.request_error}`);
    const text = event.print ?? failure ?? `${count(event.dropped)} events were missed`;
    const said = element("span", { className: failure ? "error" : "" }, text);
    return element("li", {}, element("time", {}, event.datetime.slice(11, 23)), element("b", {}, event.uuid ?? ""), said);
  });
  $("events").prepend(...items.reverse());
  while ($("events").children.length > EVENTS_MAX) $("events").lastChild.remove();
  $("no-events").hidden = true;
}

$("follow").oninput = follow;
$("clear").onclick = clearEvents;
$("pause").onclick = ({ target }) => {
  const isPaused = target.ariaPressed !== "true";
  Object.assign(target, { ariaPressed: String(isPaused), textContent: isPaused ? "Resume" : "Pause" });
};

// Starting

async function connect() {
  try {
    await call("GET", "stats");
  } catch (error) {
    const needsToken = error.status === 401 || !$("sign-in").hidden;
    $("sign-in").hidden = !needsToken;
    $("sign-in-error").textContent = needsToken && token ? "The server did not accept that token." : "";
    showConnection(needsToken ? "" : error.message, true);
    return;
  }
  sessionStorage.setItem("token", token);
  $("sign-in").hidden = true;
  $("main").hidden = false;
  stream("stats/stream", {}, showStats, () => {
    lastStats = null;
    showConnection("The server does not answer; trying again…", true);
  });
  follow();
  setInterval(showEvents, 200);
}

$("sign-in").onsubmit = (event) => {
  event.preventDefault();
  token = event.target.elements.token.value;
  connect();
};

connect();
