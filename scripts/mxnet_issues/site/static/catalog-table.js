// Filters the catalog's table.
"use strict";

addEventListener("DOMContentLoaded", () => {
  const form = document.getElementById("filters");
  const rows = [...document.querySelectorAll("#issues tbody tr")];

  function passes(row, { text, kind, api, version, wheel }) {
    const { apis, affects, words } = row.dataset;
    const searched = `${row.textContent} ${apis} ${words}`.toLowerCase();
    const builds = affects.split(" ").filter(Boolean).map((build) => build.split("@"));
    const isChosen = ([name, release]) => (!wheel || name === wheel) && (!version || release === version);
    return (
      text.toLowerCase().split(/\s+/).every((word) => searched.includes(word)) &&
      (!kind || row.dataset.kind === kind) &&
      (!api || apis.split("|").includes(api)) &&
      (!(wheel || version) || builds.some(isChosen))
    );
  }

  form.hidden = false;
  keepInAddress(form, (filter) => {
    for (const row of rows) row.hidden = !passes(row, filter);
    document.getElementById("shown").textContent = `${rows.filter((row) => !row.hidden).length} of ${rows.length} pages`;
  });
});
