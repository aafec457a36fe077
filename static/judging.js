// A key presses the button that names it.

document.addEventListener("keydown", (event) => {
  if (event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  const controls = [...document.querySelectorAll("[aria-keyshortcuts]")];
  const control = controls.find((one) => one.getAttribute("aria-keyshortcuts") === event.key.toUpperCase());
  if (!control) return;
  event.preventDefault();
  control.click();
});

// An answer that did not reach the server must not look as if it had.
for (const failure of ["htmx:sendError", "htmx:responseError"]) {
  document.addEventListener(failure, () => document.getElementById("not-saved")?.removeAttribute("hidden"));
}
