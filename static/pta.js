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

document.addEventListener("click", ({ target }) => target.closest("[data-close]")?.parentElement.remove());

document.addEventListener("submit", (event) => {
  const question = event.submitter?.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});

// A slider moves over the places of its values, and shows the value in its <output>.
function showSliders() {
  for (const slider of document.querySelectorAll("input[data-values]")) {
    const value = slider.dataset.values.split(" ")[slider.value];
    slider.setAttribute("aria-valuetext", value);
    document.querySelector(`output[for="${CSS.escape(slider.id)}"]`).value = value;
  }
}
document.addEventListener("input", showSliders);
document.addEventListener("htmx:load", showSliders);
showSliders();

// On a phone, each row of a table that is too wide becomes a block in which every value is named.
function fitTables() {
  const phone = matchMedia("screen and (max-width: 34rem)").matches;
  for (const table of document.querySelectorAll(".scroll > table:has(thead)")) {
    table.classList.remove("blocks");
    if (!phone || table.parentElement.scrollWidth <= table.parentElement.clientWidth) continue;
    const names = table.tHead.rows[0].cells;
    for (const cell of table.querySelectorAll("td")) cell.dataset.label = names[cell.cellIndex].textContent;
    table.classList.add("blocks");
  }
}
for (const change of ["resize", "toggle", "htmx:afterSettle"]) addEventListener(change, fitTables, true);
fitTables();

for (const link of document.querySelectorAll(".top nav a, .tabs a")) {
  const here = link.pathname === "/" ? location.pathname === "/" : location.pathname.startsWith(link.pathname);
  if (here) link.setAttribute("aria-current", "page");
}

// The server does a form's work once for each visit to its page. Coming back is a new visit,
// although the browser or htmx shows the same copy of the page.
let visit = Date.now();
for (const coming of ["pageshow", "popstate"]) addEventListener(coming, () => (visit = Date.now()));
document.addEventListener("formdata", ({ target, formData }) => {
  if (target.getAttribute("method") === "post") formData.set("visit", visit);
});
