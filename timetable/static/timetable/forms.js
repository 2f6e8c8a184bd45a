// What the lists and the forms of records do beyond plain HTML.

import "./picker.js";
import "./strip.js";

document.addEventListener("keydown", (event) => {
  const another = document.querySelector("button[name=another]");
  if (another && event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
    event.preventDefault();
    another.click();
  }
});

// "all" selects the rows of this page. "all-pages" holds the keys of every page in its own value.
document.querySelector("form.list")?.addEventListener("change", ({ target, currentTarget: form }) => {
  const allPages = form.querySelector("#all-pages");
  if (target.matches("#all, #all-pages")) {
    for (const box of form.querySelectorAll("table [type=checkbox]")) box.checked = target.checked;
  }
  if (allPages && target.type === "checkbox" && !target.checked) allPages.checked = false;
  enableActionFields();
});

// Only the fields of the selected bulk action are shown and submitted.
function enableActionFields() {
  for (const fieldset of document.querySelectorAll(".bulk fieldset")) {
    fieldset.disabled = fieldset.dataset.action !== fieldset.form.querySelector("[name=action]").value;
  }
}
window.addEventListener("pageshow", enableActionFields);

// The keyboard goes on in the row that was just added.
document.addEventListener("htmx:afterSwap", ({ target }) => {
  target.querySelector(".row:last-child input:not([type=hidden])")?.focus();
});
