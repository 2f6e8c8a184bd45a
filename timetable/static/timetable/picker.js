// A box that searches the term as you type, and keeps what is picked as hidden fields.

import { element } from "./elements.js";

class RecordPicker extends HTMLElement {
  connectedCallback() {
    this.box = this.querySelector("[role=combobox]");
    this.list = this.querySelector("[role=listbox]");
    this.box.addEventListener("input", () => this.search());
    this.box.addEventListener("click", () => this.search());
    this.box.addEventListener("blur", () => this.close());
    this.box.addEventListener("keydown", (event) => this.onKey(event));
    this.list.addEventListener("mousedown", (event) => {
      event.preventDefault(); // the box keeps the focus
      this.pick(event.target.closest("[data-key]"));
    });
    this.addEventListener("click", ({ target }) => {
      if (!target.matches(".chip button")) return;
      target.parentElement.remove();
      this.box.focus();
    });
  }

  search() {
    // Letters that were typed and never picked must not be dropped by saving.
    this.box.setCustomValidity(this.box.value.trim() ? "Pick one of the matches, or clear this." : "");
    const query = new URLSearchParams({ q: this.box.value });
    const search = fetch(`${this.dataset.url}?${query}`).then(async (response) => {
      const { choices } = await response.json();
      if (search === this.latest) this.show(choices);
    });
    this.latest = search;
  }

  show(choices) {
    const picked = [...this.querySelectorAll(".chip input")].map((input) => input.value);
    const options = choices
      .filter(([key]) => !picked.includes(String(key)))
      .map(([key, label]) => {
        const option = element("li", { id: `${this.list.id}-${key}`, role: "option", textContent: label });
        option.dataset.key = key;
        return option;
      });
    const nothing = element("li", { className: "hint", role: "option", ariaDisabled: true, textContent: "Nothing matches." });
    this.list.replaceChildren(...(options.length ? options : [nothing]));
    this.list.hidden = document.activeElement !== this.box;
    this.box.ariaExpanded = !this.list.hidden;
    this.highlight(options[0]);
  }

  highlight(option) {
    if (this.current) this.current.ariaSelected = false;
    this.current = option;
    this.box.setAttribute("aria-activedescendant", option?.id ?? "");
    if (option) option.ariaSelected = true;
    option?.scrollIntoView({ block: "nearest" });
  }

  close() {
    this.list.hidden = true;
    this.box.ariaExpanded = false;
  }

  async onKey(event) {
    const isSearching = this.box.value.trim() || !this.list.hidden;
    const neighbour = { ArrowDown: "nextElementSibling", ArrowUp: "previousElementSibling" }[event.key];
    if (event.isComposing) return;
    if (neighbour) {
      event.preventDefault();
      this.list.hidden ? this.search() : this.highlight(this.current?.[neighbour] ?? this.current);
    } else if (event.key === "Enter" && isSearching && !event.ctrlKey && !event.metaKey) {
      event.preventDefault();
      await this.latest; // a quick typist is ahead of the server
      this.pick(this.current);
    } else if (event.key === "Escape") {
      this.close();
    } else if (event.key === "Backspace" && !this.box.value && !event.repeat) {
      [...this.querySelectorAll(".chip")].pop()?.remove();
    }
  }

  pick(option) {
    if (!option) return;
    if (!("many" in this.dataset)) this.querySelector(".chip")?.remove();
    const chip = element("span", { className: "chip" });
    chip.append(
      element("input", { type: "hidden", name: this.dataset.name, value: option.dataset.key }),
      option.textContent,
      element("button", { type: "button", ariaLabel: `Remove ${option.textContent}`, textContent: "×" }),
    );
    this.box.before(chip);
    this.box.value = "";
    this.box.setCustomValidity("");
    this.latest = null;
    this.highlight(null);
    this.close();
  }
}

customElements.define("record-picker", RecordPicker);
