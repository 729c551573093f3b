// The searchable table of all targets.
"use strict";
(() => {
  const FIRST_ROWS = 15;
  const section = document.getElementById("targets");
  const [search, leaning, searchPosts] = ["search", "leaning", "search-posts"].map((id) =>
    document.getElementById(id),
  );
  const more = section.querySelector(".more");
  const rows = [...section.querySelectorAll("tbody tr")].map((row) => ({
    row,
    index: indexOf(row.dataset.names),
  }));
  let limit = FIRST_ROWS;

  function update() {
    const words = wordsOf(search.value);
    let found = 0;
    for (const { row, index } of rows) {
      const isMatch = ["", row.dataset.leaning].includes(leaning.value) && hasWords(index, words);
      found += isMatch;
      row.hidden = !isMatch || found > limit;
    }
    more.hidden = found <= limit;
    more.textContent = `Show ${found - limit} more`;
    section.querySelector(".none").hidden = found > 0;
    searchPosts.hidden = !words.length || !postsPanel.matching({ words: search.value }).length;
  }

  search.addEventListener("input", update);
  leaning.addEventListener("change", update);
  searchPosts.addEventListener("click", () => postsPanel.open({ words: search.value }));
  more.addEventListener("click", () => {
    limit = Infinity;
    update();
  });
  section.addEventListener("click", (event) => {
    const details = document.getElementById(event.target.dataset.section);
    if (!details) return;
    details.hidden = false;
    drawTrends();
  });
  update();
})();
