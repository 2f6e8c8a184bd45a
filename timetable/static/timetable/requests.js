// The editor's calls to the API of its timetable. A refusal becomes an error in the server's words.

const editor = document.getElementById("editor");

async function answer(path, options) {
  const response = await fetch(editor.dataset.api + path, options).catch(() => {
    throw new Error("The server does not answer.");
  });
  const body = await response.json().catch(() => ({ detail: `The server failed (${response.status}).` }));
  if (!response.ok) throw new Error(Object.values(body).flat().join(" "));
  return body;
}

export const ask = (path) => answer(path);

export function tell(path, body = {}) {
  const headers = { "Content-Type": "application/json", "X-CSRFToken": editor.querySelector("[name=csrfmiddlewaretoken]").value };
  return answer(path, { method: "POST", headers, body: JSON.stringify(body) });
}
