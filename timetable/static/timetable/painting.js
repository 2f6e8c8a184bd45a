// Painting availability on the week grid, by pointer or by keyboard.

const form = document.getElementById("painting");
const table = form?.querySelector("table");
const SLOT = "[data-slot]";
const STEPS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

function paint(slot, state = form.elements.brush.value) {
  const name = form.querySelector(`.brushes [data-state=${state}]`).textContent;
  slot.previousElementSibling.value = slot.dataset.state = state;
  slot.lastElementChild.textContent = state === "free" ? "" : name;
  slot.ariaLabel = `${slot.dataset.slot}, ${slot.firstElementChild.textContent}: ${name}`;
}

function slotsUnder(heading) {
  const cells = heading.scope === "row" ? heading.parentElement.cells : [...table.rows].map((row) => row.cells[heading.cellIndex]);
  return [...cells].flatMap((cell) => [...cell.querySelectorAll(SLOT)]);
}

function step(slot, [down, across]) {
  let row = slot.closest("tr").rowIndex;
  let column = slot.closest("td").cellIndex;
  for (let cell; (cell = table.rows[(row += down)]?.cells[(column += across)]); ) {
    if (cell.querySelector(SLOT)) return cell.querySelector(SLOT);
  }
  return slot;
}

if (table) {
  table.querySelectorAll(SLOT).forEach((slot, place) => {
    paint(slot, slot.previousElementSibling.value);
    slot.tabIndex = place ? -1 : 0; // the grid is one stop for Tab
  });
  for (const type of ["pointerdown", "pointerover", "click"]) {
    table.addEventListener(type, ({ target, buttons, pointerType }) => {
      const [slot, heading] = [target.closest(SLOT), target.closest("th")];
      const isDrawing = buttons === 1 && pointerType !== "touch"; // a finger that drags scrolls
      if (slot && (isDrawing || type === "click")) paint(slot);
      if (heading && type === "click") slotsUnder(heading).forEach((own) => paint(own));
    });
  }
  table.addEventListener("keydown", (event) => {
    if (!event.target.matches(SLOT) || !STEPS[event.key]) return;
    event.preventDefault();
    step(event.target, STEPS[event.key]).focus();
  });
}
