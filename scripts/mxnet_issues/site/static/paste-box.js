// The front page's paste box.
"use strict";

(() => {
  const form = document.getElementById("paste-form");
  const box = document.getElementById("paste");
  const picker = document.getElementById("paste-file");
  // Laying out more than this in a text box would freeze the page.
  const MOST_SHOWN = 100000;
  let whole = null;
  let timer;

  function searchWhole(input, shown) {
    clearTimeout(timer);
    whole = input;
    box.value = shown;
    answerPaste(input);
  }

  async function searchFile(file) {
    const most = 4 * knownIssuesSearch.rules.limits.characters + 4;
    if (file) searchWhole(new Uint8Array(await file.slice(0, most).arrayBuffer()), `[${file.name}]`);
  }

  function searchFragment() {
    const text = new URLSearchParams(location.hash.slice(1)).get("paste");
    if (text === null) return;
    history.replaceState(null, "", location.pathname);
    searchWhole(text, text);
    box.focus();
  }

  box.addEventListener("input", () => {
    whole = null;
    clearTimeout(timer);
    timer = setTimeout(() => answerPaste(box.value.trim() ? box.value : null), 120);
  });
  box.addEventListener("paste", (event) => {
    const text = event.clipboardData.getData("text");
    if (text.length <= MOST_SHOWN) return;
    event.preventDefault();
    searchWhole(text, `[All ${text.length} characters were searched. These are the last.]\n${text.slice(-5000)}`);
  });
  box.addEventListener("drop", (event) => {
    if (!event.dataTransfer.files.length) return;
    event.preventDefault();
    searchFile(event.dataTransfer.files[0]);
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    clearTimeout(timer);
    answerPaste(whole ?? box.value);
  });
  document.getElementById("paste-open").addEventListener("click", () => picker.click());
  picker.addEventListener("change", () => searchFile(picker.files[0]).then(() => (picker.value = "")));
  addEventListener("hashchange", searchFragment);

  answerPaste(box.value.trim() ? box.value : null);
  searchFragment();
})();
