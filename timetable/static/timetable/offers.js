// After a drop on a blocked start: why it is blocked, and the moves that would make room.

import { element, signed } from "./elements.js";

const dialog = document.getElementById("offers");
const [title, causes, list] = ["h2", "ul", "div"].map((own) => dialog.querySelector(own));
let latest;

function shown({ kind, cost, moves, changes }, accept) {
  const others = moves.length - 1;
  const name = kind === "swap" ? "Swap" : others ? `Move it and ${others} other${others > 1 ? "s" : ""}` : "Move it";
  const button = element("button", { className: "primary", onclick: () => (dialog.close(), accept(moves)) }, name);
  const lines = changes.map(({ what, before, after }) => element("li", {}, element("b", {}, what), `: ${before || "unplaced"} → ${after}`));
  const actions = element("div", { className: "actions" }, button, element("span", { className: "hint" }, `Cost ${signed(cost)}`));
  return element("section", { className: "panel" }, element("ul", { className: "causes" }, ...lines), actions);
}

export async function showOffers(heading, reasons, promise, accept) {
  latest = promise;
  title.textContent = heading;
  causes.replaceChildren(...reasons.map((reason) => element("li", {}, reason)));
  list.replaceChildren(element("p", { className: "hint" }, "Looking for moves that make room…"));
  dialog.showModal();
  const parts = await promise.then((offers) => offers.map((offer) => shown(offer, accept)), (error) => [element("p", {}, error.message)]);
  if (latest !== promise) return;
  list.replaceChildren(...(parts.length ? parts : [element("p", {}, "No moves were found that make room there.")]));
  list.querySelector("button")?.focus();
}
