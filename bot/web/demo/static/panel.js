// Draws what stands beside the phone: the hint, the messages used, the score and the foods.
import { byId, element } from "./dom.js";

const SUBMETRICS = { plus: "Healthy groups (GDQS+)", minus: "Groups to limit (GDQS−)" };

export function showPanel({ hint, usage, meals, title, score, groups, result }) {
  byId("hint").textContent = hint.text;
  Object.assign(byId("example"), { textContent: hint.example, hidden: !hint.example });
  byId("replies").textContent = usage.replies;
  byId("bot-messages").textContent = usage.bot_messages;
  byId("segments").textContent = usage.sms_segments || "–";
  byId("foods").replaceChildren(
    ...(meals.length ? meals.flatMap(meal) : [note("Foods appear here as you name them.")]),
  );
  byId("score-title").textContent = title;
  if (score) showResult(summary(score, groups), Object.keys(SUBMETRICS).map((name) => submetric(name, score, groups)));
  else if (result) showResult(headline(result), [resultTable(result)]);
  else showResult([note("Shown when the interview is finished.")], []);
}

const note = (text) => element("p", { className: "note" }, text);
const meal = ({ name, foods }) => [element("h3", {}, name), foodList(foods)];
const foodList = (foods) => element("ul", {}, ...foods.map(food));
const tag = ({ name, kind }) => element("span", { className: `tag ${kind}` }, name);

function food({ words, tags, parts }) {
  const line = element("div", { className: "food" }, element("bdi", {}, words), ...tags.map(tag));
  return element("li", {}, line, parts.length && foodList(parts));
}

function showResult(top, details) {
  const shown = element("div", {}, ...top);
  // A screen reader would read it out again at every turn.
  if (shown.textContent !== byId("score").textContent) byId("score").replaceChildren(shown);
  byId("groups").replaceChildren(...details);
}

function headline({ figure, unit, note }) {
  return [
    element("p", { className: "total" }, element("b", { id: "result" }, figure), ` ${unit}`),
    element("p", { className: "risk" }, note),
  ];
}

function resultTable({ heads, rows }) {
  const row = ([name, ...cells]) =>
    element("tr", {}, element("th", { scope: "row" }, name), ...cells.map((text) => element("td", {}, text)));
  return element("table", { className: "result" }, headRow(heads), ...rows.map(row));
}

const headRow = (heads) => element("tr", {}, ...heads.map((head) => element("th", { scope: "col" }, head)));
const mostOf = (groups) => groups.reduce((sum, group) => sum + group.most, 0);

function summary({ gdqs, risk }, groups) {
  const max = mostOf(groups);
  return [
    element("p", { className: "total" }, element("b", { id: "gdqs" }, `${gdqs}`), ` of ${max}`),
    element("meter", { className: risk, max, value: gdqs, ariaLabel: "Score" }),
    element("p", { className: "risk" }, element("b", {}, risk), " risk of poor diet outcomes"),
  ];
}

function submetric(name, score, all) {
  const groups = all.filter((group) => group.submetric === name);
  const points = element("b", {}, `${score[`gdqs_${name}`]} of ${mostOf(groups)}`);
  const table = element("table", {}, headRow(["Group", "Amount", "Points"]), ...groups.map(groupRow));
  return element("details", {}, element("summary", {}, SUBMETRICS[name], points), table);
}

function groupRow({ name, category, points, most }) {
  const cells = [category, `${points} of ${most}`].map((text) => element("td", {}, text));
  return element("tr", { className: points ? "scored" : "" }, element("th", { scope: "row" }, name), ...cells);
}
