"use strict";
const search = document.getElementById("search");
const sentiment = document.getElementById("sentiment");
const fold = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

const lists = [...document.querySelectorAll("[data-list]")].map((section) => ({
  items: [...section.querySelectorAll("[data-sentiment]")].map((element) => ({
    element,
    text: fold(element.dataset.search ?? element.textContent),
  })),
  step: Number(section.dataset.list),
  limit: Number(section.dataset.list),
  more: section.querySelector(".more"),
  none: section.querySelector(".none"),
}));

function update() {
  const words = fold(search.value).split(/\s+/);
  for (const list of lists) {
    let matches = 0;
    for (const { element, text } of list.items) {
      const isMatch =
        ["", element.dataset.sentiment].includes(sentiment.value) &&
        words.every((word) => text.includes(word));
      matches += isMatch;
      element.hidden = !isMatch || matches > list.limit;
    }
    list.more.hidden = matches <= list.limit;
    list.more.textContent = `Show more (${matches - list.limit} left)`;
    list.none.hidden = matches > 0;
  }
}

for (const list of lists) {
  list.more.addEventListener("click", () => {
    list.limit += 3 * list.step;
    update();
  });
}
search.addEventListener("input", update);
sentiment.addEventListener("change", update);
update();
