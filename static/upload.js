// Refuses too much before it is sent, and says that a long upload is under way.

const form = document.getElementById("upload");
const chooser = form.elements.chosen;

chooser.addEventListener("change", () => {
  const files = [...chooser.files];
  const { maxBytes, maxFiles } = chooser.dataset;
  const bytes = files.reduce((sum, file) => sum + file.size, 0);
  chooser.setCustomValidity(
    bytes > maxBytes ? `The upload is larger than ${Math.floor(maxBytes / 1e6)} MB. Compress it as a zip file, or upload only a part of it.`
    : files.length > maxFiles ? `You chose more than ${maxFiles} files. Put them in a zip file, and upload that.`
    : "",
  );
  chooser.reportValidity();
  document.getElementById("several")?.toggleAttribute("hidden", files.length < 2);
});

form.addEventListener("submit", () => {
  document.getElementById("upload-status").textContent = "Uploading and reading…";
});
