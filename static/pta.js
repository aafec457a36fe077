// Small behaviours that any page can ask for with a data attribute.

document.addEventListener("click", async ({ target }) => {
  const button = target.closest("[data-copy]");
  if (!button) return;
  const source = document.getElementById(button.dataset.copy);
  if (source.select) source.select();
  else getSelection().selectAllChildren(source);
  // Browsers offer the clipboard only over TLS and on this computer.
  await navigator.clipboard?.writeText(source.value ?? source.textContent);
  button.textContent = navigator.clipboard ? "Copied" : "Now press Ctrl+C";
});

document.addEventListener("submit", (event) => {
  const question = event.submitter?.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});

// A slider's value shows in its <output>.
document.addEventListener("input", ({ target }) => {
  const output = target.id && document.querySelector(`output[for="${target.id}"]`);
  if (output) output.value = target.value;
});

for (const link of document.querySelectorAll(".top nav a, .tabs a")) {
  if (location.pathname.startsWith(link.pathname)) link.setAttribute("aria-current", "page");
}
