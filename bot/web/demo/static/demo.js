// Carries her messages to the server, one at a time and in order.
import { clearChat, showBots, showHers } from "./chat.js";
import { byId } from "./dom.js";
import { showPanel } from "./panel.js";

const choices = byId("choices");
const box = byId("message");
const browser = byId("browser");
let chat;
let queue = Promise.resolve();
let waiting = 0;

function enqueue(job, onFailure) {
  waiting += 1;
  byId("log").ariaBusy = "true";
  queue = queue.then(async () => {
    try {
      byId("problem").textContent = "";
      await job();
    } catch (error) {
      byId("problem").textContent = error.message;
      onFailure?.();
    }
    waiting -= 1;
    byId("log").ariaBusy = `${waiting > 0}`;
  });
}

async function call(path, body) {
  const request = body && { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(path, request).catch(() => {
    throw new Error("The demo has stopped. Run “dietchat demo” again.");
  });
  const answer = await response.json().catch(() => ({ detail: "Something went wrong. The terminal says what." }));
  if (!response.ok) throw new Error(answer.detail);
  return answer;
}

async function start() {
  byId("amounts").disabled = byId("instrument").value !== "gdqs";
  const chosen = Object.fromEntries([...new FormData(choices)].filter(([, value]) => value));
  const name = choices.querySelector("label:has(:checked)").textContent;
  const started = await call("chats", chosen);
  chat = { path: `chats/${started.chat}`, channel: chosen.channel };
  clearChat(chosen.channel, name);
  await send(started.greeting);
  if (chosen.channel === "web") browser.contentWindow.location.replace(`i/${started.chat}`);
}

async function send(text, payload) {
  const turn = await call(chat.path, { text, payload });
  // Telegram alone shows no message for a tapped button.
  if (!payload || chat.channel !== "telegram") showHers(text, turn.her_segments);
  showPanel(turn);
  for (const message of turn.bubbles) showBots(message, turn.language, tap);
}

function tap(button) {
  enqueue(async () => {
    await send(button.description || button.label, button.payload);
    // On a touch screen this would raise the keyboard over the answer.
    if (matchMedia("(pointer: fine)").matches) box.focus({ preventScroll: true });
  });
}

byId("composer").addEventListener("submit", (event) => {
  event.preventDefault();
  const text = box.value.trim();
  box.value = "";
  const giveBack = () => (box.value = `${text} ${box.value}`.trim());
  if (text) enqueue(() => send(text), giveBack);
});

byId("example").addEventListener("click", (event) => {
  const field = chat.channel === "web" ? browser.contentDocument.getElementById("text") : box;
  field.value = event.target.textContent;
  field.focus();
});

// The web link is the respondents' own page, which sends its answers itself and then redraws its body.
browser.addEventListener("load", () => {
  const follow = () => enqueue(async () => showPanel(await call(chat.path)));
  new MutationObserver(follow).observe(browser.contentDocument.body, { childList: true });
  if (chat) follow();
});

for (const type of ["change", "submit"]) {
  choices.addEventListener(type, (event) => {
    event.preventDefault();
    enqueue(start);
  });
}

enqueue(start);
