// Editing in the weekly grid: hold a meeting, see what each start would cost, and drop it.

import { ask, tell } from "./requests.js";
import { showOffers } from "./offers.js";
import { element, signed } from "./elements.js";

const STEPS = { ArrowUp: [0, -1], ArrowDown: [0, 1], ArrowLeft: [-1, 0], ArrowRight: [1, 0] };
const DRAG_PIXELS = 5;
const [bar, said, rooms] = ["held", "said", "rooms"].map((id) => document.getElementById(id));
const lockBoxes = bar.querySelectorAll("[type=checkbox]");
const verdicts = new WeakMap(); // by target
let held; // the card, its meeting, and a promise that its targets are shown
let press; // the card that the pointer went down on, and where
let edits = Promise.resolve(); // they take turns

function say(text, isError = false) {
  said.textContent = text;
  said.classList.toggle("refused", isError);
}

function hold(card) {
  if (held?.card === card) return held.shown;
  release();
  const own = (held = { card, meeting: Number(card.dataset.meeting) });
  card.classList.add("held");
  bar.hidden = false;
  for (const control of bar.querySelectorAll("input, [data-do=unplace]")) control.disabled = !card.dataset.day;
  for (const box of lockBoxes) box.checked = card.dataset.locks?.includes(box.name);
  own.shown = ask(`meetings/${own.meeting}/starts/`).then(
    ({ starts, kept_out_by }) => {
      if (held !== own) return;
      starts.forEach(addTarget);
      const free = starts.filter((start) => start.is_legal).length - Boolean(card.dataset.day && !card.matches(".conflicts"));
      say(`${card.dataset.label}: ${free || "no"} other free start${free > 1 ? "s" : ""}. ${kept_out_by.join(" ")}`);
      if (card.dataset.day) showRooms(own);
    },
    (error) => (release(), say(error.message, true)),
  );
  return own.shown;
}

function release() {
  held?.card.classList.remove("held");
  held = undefined;
  bar.hidden = true;
  rooms.replaceChildren();
  for (const target of document.querySelectorAll(".target")) target.remove();
}

function addTarget(start) {
  const day = document.querySelector(`.day[data-day="${start.day}"]`);
  const isHome = held.card.dataset.day == start.day && held.card.dataset.period == start.period && start.is_legal;
  const where = `${day?.querySelector("h3").textContent} period ${start.period_number}`;
  const outlook = isHome ? "It is here now." : start.is_legal ? `Free. Cost ${signed(start.cost)}.` : start.reasons.join(" ");
  const mood = isHome ? "home" : !start.is_legal ? "blocked" : start.cost > 0 ? "dearer" : "open";
  const mark = element("span", {}, isHome ? "Now" : start.is_legal ? signed(start.cost) : "✕");
  const target = element("button", { className: `target ${mood}`, tabIndex: -1, ariaLabel: `${where}. ${outlook}` }, mark);
  target.style.setProperty("--period", start.period);
  Object.assign(target.dataset, { day: start.day, period: start.period, periodNumber: start.period_number });
  verdicts.set(target, { ...start, where, isHome });
  day?.append(target);
}

function pointAt(target) {
  document.querySelector(".target.aimed")?.classList.remove("aimed");
  if (!target) return;
  target.classList.add("aimed");
  say(target.ariaLabel);
}

async function showRooms(own) {
  const choices = await ask(`meetings/${own.meeting}/rooms/`).catch(() => []);
  if (held !== own) return;
  for (const [need, ofNeed] of Map.groupBy(choices, (choice) => choice.need)) {
    const options = ofNeed.map((choice) => {
      const remark = choice.is_legal ? signed(choice.cost) : choice.reasons[0];
      const text = choice.is_present ? choice.name : `${choice.name} (${remark})`;
      return element("option", { selected: choice.is_present, disabled: !choice.is_legal }, text);
    });
    const select = element("select", { ariaLabel: need ? `Room ${need + 1}` : "Room" }, ...options);
    select.onchange = () => edit("moves/", { moves: ofNeed[select.selectedIndex].moves });
    rooms.append(select);
  }
}

function drop(target) {
  const { day, period, is_legal, isHome, where, reasons } = verdicts.get(target);
  const { meeting, card } = held;
  if (isHome) return cancel();
  if (is_legal) return edit("moves/", { moves: [{ meeting, day, period }] });
  const offers = ask(`meetings/${meeting}/offers/?day=${day}&period=${period}`);
  showOffers(`${card.dataset.label} on ${where}`, reasons, offers, (moves) => edit("moves/", { moves }));
}

function cancel() {
  held?.card.focus();
  release();
  say("Nothing was changed.");
}

function edit(path, body) {
  const focused = held?.card.id ?? document.activeElement.id;
  release();
  edits = edits.then(async () => {
    const outcome = await tell(path, body).then((answer) => [summary(path, answer)], (error) => [error.message, true]);
    await htmx.ajax("GET", location.href, { target: "#draft", select: "#draft", swap: "outerHTML" }).catch(() => {});
    document.getElementById(focused)?.focus({ preventScroll: true });
    say(...outcome);
  });
}

function summary(path, { sentence, meetings }) {
  if (sentence) return `${{ "undo/": "Undone: ", "redo/": "Redone: " }[path] ?? ""}${sentence}`;
  return `${path === "lock/" ? "Locked" : "Unlocked"} ${meetings} meeting${meetings === 1 ? "" : "s"}.`;
}

const ACTIONS = {
  undo: () => edit("undo/"),
  redo: () => edit("redo/"),
  release: cancel,
  unplace: () => held.card.dataset.day && edit("moves/", { moves: [{ meeting: held.meeting }] }),
  lock: ({ view, subject }) => edit("lock/", { [view]: subject }),
  unlock: ({ view, subject }) => edit("unlock/", { [view]: subject }),
};

async function holdByKeyboard(card) {
  await hold(card);
  const { day, period } = card.dataset;
  const choices = [`[data-day="${day}"][data-period="${period}"]`, ":is(.open, .dearer)", ""];
  choices.map((own) => document.querySelector(`.target${own}`)).find(Boolean)?.focus({ preventScroll: Boolean(day) });
}

function step(target, [across, down]) {
  const from = verdicts.get(target);
  const distance = (other) => {
    const { day, period } = verdicts.get(other);
    const [days, periods] = [day - from.day, period - from.period];
    const ahead = across ? days * across : days ? 0 : periods * down;
    return ahead > 0 ? 100 * ahead + Math.abs(periods) : Infinity;
  };
  const ahead = [...document.querySelectorAll(".target")].filter((other) => distance(other) < Infinity);
  return ahead.sort((one, other) => distance(one) - distance(other))[0] ?? target;
}

const targetUnder = ({ clientX, clientY }) => document.elementFromPoint(clientX, clientY)?.closest(".target");

document.addEventListener("pointerdown", (event) => {
  const card = event.target.closest("[data-meeting]");
  // A finger that drags scrolls; it holds a meeting with a tap.
  press = card && event.button === 0 && event.pointerType !== "touch" ? { card, from: event } : undefined;
});

document.addEventListener("pointermove", (event) => {
  if (press && Math.hypot(event.pageX - press.from.pageX, event.pageY - press.from.pageY) > DRAG_PIXELS) {
    press.isDrag = true;
    hold(press.card);
  }
  if (held && !document.querySelector("dialog[open]")) pointAt(targetUnder(event));
});

document.addEventListener("pointerup", async (event) => {
  const wasDrag = press?.isDrag;
  press = undefined;
  if (!wasDrag) return;
  await held?.shown;
  const target = targetUnder(event);
  target ? drop(target) : cancel();
});

document.addEventListener("click", ({ target }) => {
  const [card, start, action] = ["[data-meeting]", ".target", "[data-do]"].map((own) => target.closest(own));
  if (start) drop(start);
  else if (card) holdByKeyboard(card);
  else if (action) ACTIONS[action.dataset.do](action.dataset);
});

document.addEventListener("focusin", ({ target }) => target.matches(".target") && pointAt(target));

document.addEventListener("keydown", (event) => {
  const { target, key, shiftKey } = event;
  if (target.closest("dialog, select")) return;
  const letter = (event.ctrlKey || event.metaKey) && key.toLowerCase();
  if (letter === "z" || letter === "y") ACTIONS[letter === "y" || shiftKey ? "redo" : "undo"]();
  else if (target.matches("[data-meeting]") && ["Enter", " "].includes(key)) holdByKeyboard(target);
  else if (target.matches(".target") && STEPS[key]) step(target, STEPS[key]).focus();
  else if (target.matches(".target") && key === "Tab" && !shiftKey) bar.querySelector(":enabled:not(option)").focus();
  else if (held && key === "Escape") cancel();
  else if (held && key === "Delete") ACTIONS.unplace();
  else return;
  event.preventDefault();
});

for (const box of lockBoxes) {
  box.onchange = () => edit(box.checked ? "lock/" : "unlock/", { meetings: [held.meeting], parts: [box.name] });
}

document.addEventListener("htmx:beforeSwap", release);

// The first question about a timetable is the slowest, so it is asked before anybody waits for it.
const [linked, first] = [location.hash.match(/^#meeting-\d+$/)?.[0], "[data-meeting]"].map((own) => own && document.querySelector(own));
if (linked) holdByKeyboard(linked);
else if (first && !document.querySelector(".notice.warning")) ask(`meetings/${first.dataset.meeting}/starts/`).catch(() => {});
