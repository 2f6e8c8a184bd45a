// A strip of the term's weeks under a box of text. The server alone knows their notation.

class WeekStrip extends HTMLElement {
  connectedCallback() {
    this.box = this.previousElementSibling;
    this.weeks = Array.from({ length: this.dataset.count }, (_, place) => {
      const week = { type: "button", tabIndex: -1, textContent: place + 1, ariaLabel: `Week ${place + 1}` };
      return Object.assign(document.createElement("button"), week);
    });
    this.replaceChildren(...this.weeks);
    this.box.addEventListener("input", () => this.follow());
    this.addEventListener("pointerdown", ({ target, pointerId }) => {
      target.releasePointerCapture(pointerId); // so that a finger too passes over the others
      this.brush = target.ariaPressed !== "true";
      this.paint(target);
    });
    this.addEventListener("pointerover", ({ target, buttons }) => buttons && this.paint(target));
    this.addEventListener("pointerleave", () => (this.brush = undefined));
    this.follow();
  }

  async ask(text, then) {
    const request = fetch(`${this.dataset.url}?${new URLSearchParams({ q: text })}`);
    this.latest = request;
    const answer = await (await request).json();
    if (request === this.latest) then(answer);
  }

  follow() {
    this.ask(this.box.value, ({ weeks }) => {
      this.weeks.forEach((week, place) => (week.ariaPressed = weeks.includes(place + 1)));
    });
  }

  paint(week) {
    if (week === this || this.brush === undefined) return;
    week.ariaPressed = this.brush;
    const picked = this.weeks.filter((own) => own.ariaPressed === "true");
    this.box.value = picked.map((own) => own.textContent).join(",");
    this.ask(this.box.value, ({ text }) => (this.box.value &&= text));
  }
}

customElements.define("week-strip", WeekStrip);
