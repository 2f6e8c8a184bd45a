// What the import page does beyond plain HTML.

// The answers and corrections of a preview are about the files that it showed.
document.getElementById("id_file").addEventListener("change", () => {
  for (const control of document.querySelectorAll("#findings :is([name^='where:'], [name=apply])")) {
    control.disabled = true;
  }
});

// A browser refuses to send a file that has changed on disk since it was chosen.
document.addEventListener("htmx:afterRequest", ({ detail }) => {
  document.getElementById("unsent")?.toggleAttribute("hidden", Boolean(detail.successful));
});
