// Draws the messages on the phone.
import { byId, element } from "./dom.js";

const log = byId("log");
const sheet = byId("sheet");
const viewer = byId("viewer");
const CUBES_LINK = /(http:\/\/127\.0\.0\.1:\d+\/cubes\?lang=[\w-]+)/;

export function clearChat(channel, name) {
  sheet.close();
  byId("phone").dataset.channel = channel;
  byId("channel-name").textContent = name;
  log.replaceChildren();
}

export function showHers(text, segments) {
  const bubble = element("div", { className: "bubble" }, speaker("You"), words([text]));
  add(element("div", { className: "message hers" }, bubble, footnote(segments)));
}

export function showBots(message, language, onTap) {
  const picture = message.picture && thumbnail(message.picture);
  const text = words(linked(message.text), language);
  const bubble = element("div", { className: "bubble" }, speaker("Survey"), picture, text);
  const buttons = message.rows.length && menu(message, language, onTap);
  add(element("div", { className: "message bots" }, bubble, buttons, footnote(message.segments)));
}

function add(message) {
  log.append(message);
  scrollToEnd();
}

function scrollToEnd() {
  log.scrollTop = log.scrollHeight;
}

const speaker = (name) => element("span", { className: "unseen" }, `${name}: `);
const words = (pieces, lang = "") => element("p", { className: "words", dir: "auto", lang }, ...pieces);
const footnote = (count) => count && element("small", {}, `${count} ${count === 1 ? "segment" : "segments"}`);

function linked(text) {
  const isOurs = (piece, place) => place % 2 && new URL(piece).port === location.port;
  const link = (href) => element("a", { href, target: "_blank" }, href);
  return text.split(CUBES_LINK).map((piece, place) => (isOurs(piece, place) ? link(piece) : piece));
}

const PICTURES = {
  cubes: "The ten cubes, from 1, the smallest, to 10",
  glasses: "Four glasses, from the smallest portion to the largest",
  bowls: "Four bowls, from the smallest portion to the largest",
};

function thumbnail(name) {
  const alt = PICTURES[name] ?? name.replace("cube-", "Cube ");
  const picture = { src: `pictures/${name}.jpg`, alt };
  const enlarge = () => {
    viewer.querySelector("img")?.remove();
    viewer.append(element("img", picture));
    viewer.showModal();
  };
  const image = element("img", { ...picture, onload: scrollToEnd });
  return element("button", { className: "picture", ariaLabel: `Enlarge: ${alt}`, onclick: enlarge }, image);
}

function menu(message, lang, onTap) {
  const choice = (button) => {
    const onclick = ({ currentTarget }) => {
      currentTarget.classList.add("tapped");
      onTap(button);
    };
    return element("button", { onclick }, button.label);
  };
  const opener = () =>
    element("button", { ariaHasPopup: "dialog", onclick: () => openSheet(message, lang, onTap) }, message.menu_label);
  const rows = message.style === "list" ? [[opener()]] : message.rows.map((row) => row.map(choice));
  return element("div", { className: "menu", lang }, ...rows.map((row) => element("div", {}, ...row)));
}

function openSheet(message, lang, onTap) {
  const opener = document.activeElement;
  const rows = message.rows.flat().map((button) => {
    const onclick = () => {
      sheet.close();
      onTap(button);
    };
    const description = button.description && element("small", {}, button.description);
    return element("button", { lang, onclick }, element("span", {}, button.label), description);
  });
  byId("sheet-title").textContent = message.menu_label;
  byId("sheet-rows").replaceChildren(...rows);
  // A modal dialog would cover the whole page, and this one belongs inside the phone.
  sheet.show();
  byId("app").inert = true;
  rows[0].focus();
  sheet.onclose = () => {
    byId("app").inert = false;
    opener.focus({ preventScroll: true });
  };
}

document.addEventListener("keydown", (event) => event.key === "Escape" && sheet.close());
byId("phone").addEventListener("click", (event) => event.target === event.currentTarget && sheet.close());
viewer.addEventListener("click", () => viewer.close());
