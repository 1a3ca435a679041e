// What every page needs.
"use strict";

// Keeps a form's fields in the address, and calls `update` whenever they change.
function keepInAddress(form, update) {
  for (const [name, value] of new URLSearchParams(location.search)) {
    const field = form.elements.namedItem(name);
    if (field && (!field.options || [...field.options].some((option) => option.value === value))) field.value = value;
  }
  const values = () => Object.fromEntries(new FormData(form));
  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("input", () => {
    const query = new URLSearchParams(Object.entries(values()).filter(([, value]) => value));
    history.replaceState(null, "", `${location.pathname}${String(query) && "?"}${query}`);
    update(values());
  });
  update(values());
}

// An error put into the theme's search box goes to the paste box. It travels in the fragment,
// which, unlike a query, is not sent to the server.
for (const form of document.querySelectorAll(".sidebar-search-container")) {
  const handOver = (event, text) => {
    event.preventDefault();
    // An address holds about 2 MB.
    const cut = `${text.slice(0, 100000)}\n[The middle was left out: paste the log here to search it all.]\n${text.slice(-5000)}`;
    const paste = encodeURIComponent((text.length > 105000 ? cut : text).toWellFormed());
    location.href = `${document.documentElement.dataset.content_root}index.html#paste=${paste}`;
  };
  form.addEventListener("paste", (event) => {
    const text = event.clipboardData.getData("text");
    if (text.trim().includes("\n")) handOver(event, text);
  });
  form.addEventListener("submit", (event) => {
    const text = form.elements.q.value;
    if (text.length > 60 || /[:/\\]/.test(text)) handOver(event, text);
  });
}

// A wide table scrolls, so the keyboard must be able to reach it.
for (const wrapper of document.querySelectorAll(".table-wrapper")) wrapper.tabIndex = 0;
