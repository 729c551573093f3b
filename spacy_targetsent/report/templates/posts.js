// The panel that shows the posts behind a number. Users' text only ever becomes text nodes.
"use strict";
const DATA = JSON.parse(document.getElementById("data").textContent);
const ANY = -1;
const counted = (n, noun) => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

// Words without case, accents, "@" or "#".
function wordsOf(text) {
  const plain = text.normalize("NFD").replace(/\p{M}/gu, "");
  return plain.toLowerCase().match(/[\p{L}\p{N}]+|\p{Extended_Pictographic}/gu) ?? [];
}

// "@BritishAirways" also gives "british" and "airways".
function indexOf(text) {
  return new Set(wordsOf(`${text} ${text.replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2")}`));
}

// "coca cola" finds "CocaCola" too.
const hasWords = (index, words) => words.every((w) => index.has(w)) || index.has(words.join(""));

const postsPanel = (() => {
  const PAGE = 40;
  const dialog = document.getElementById("posts");
  const list = document.getElementById("posts-list");
  const more = dialog.querySelector(".more");
  const field = (name) => dialog.querySelector(`[name=${name}]`);
  const blank = {
    target: ANY,
    theme: ANY,
    label: ANY,
    first: ANY,
    last: ANY,
    group: ANY,
    words: "",
  };
  let selection = blank;
  let waiting = [];

  const textOf = (post) => post.x.map((run) => (Array.isArray(run) ? run[0] : run)).join("");
  const themeOf = (target, number) => DATA.targets[target]?.themes.find((t) => t.number === number);
  // Within a theme, a post's sentiment is that toward the theme.
  const labelIn = (post, theme) =>
    theme === ANY ? post.l : post.h?.find(([t]) => t === theme)?.[1];

  function matching(wanted) {
    const { target, theme, label, first, last, group, matchup } = { ...blank, ...wanted };
    const words = wordsOf(wanted.words);
    return DATA.posts.filter(
      (post) =>
        (target === ANY || post.t === target) &&
        labelIn(post, theme) !== undefined &&
        (label === ANY || labelIn(post, theme) === label) &&
        (first === ANY || (first <= post.p && post.p <= last)) &&
        (group === ANY || post.g?.includes(group)) &&
        (!matchup || post.m?.includes(matchup)) &&
        (!words.length || hasWords((post.index ??= indexOf(textOf(post))), words)),
    );
  }

  // How many posts the selection has in all, or undefined if the page does not know.
  function total() {
    const { target, theme, label, first, last, group, words, matchup } = selection;
    if (target === ANY || words) return undefined;
    if (matchup)
      return [theme, label, first, group].every((x) => x === ANY) ? selection.total : undefined;
    let sum;
    for (let period = first; period <= last; period++) {
      const counts = DATA.targets[target].cells[[theme, period, group]];
      if (counts)
        sum = (sum ?? 0) + (label === ANY ? counts.reduce((a, b) => a + b) : counts[label]);
    }
    return sum;
  }

  function describe(shown, hasExamples) {
    const all = total();
    const order = hasExamples ? "The most typical come first." : "They are in random order.";
    const isSample = "sample" in dialog.dataset;
    if (!shown)
      return all
        ? `None of these ${counted(all, "post")} is in this page's sample.`
        : "No post matches.";
    if (all > shown)
      return `A sample of ${shown.toLocaleString("en")} of ${counted(all, "post")}. ${order}`;
    return `${counted(shown, "post")}${all === undefined && isSample ? " in this page's sample" : ""}. ${order}`;
  }

  function card(post) {
    const label = DATA.labels[labelIn(post, selection.theme)];
    const runs = post.x.map((run) => (Array.isArray(run) ? element("mark", run[1], run[0]) : run));
    const quote = element("blockquote", "", ...runs);
    quote.dir = "auto";
    const facts = [
      selection.target === ANY && DATA.targets[post.t].name,
      post.s,
      ...(post.g ?? []).map((group) => DATA.groups[group]),
      post.c && `repeated ${counted(post.c, "time")}`,
    ];
    const source = element(
      "p",
      "note",
      element("b", "net", label),
      ...facts.filter(Boolean).map((f) => ` · ${f}`),
    );
    return element("article", `post ${label}`, quote, source);
  }

  function showMore() {
    list.append(...waiting.splice(0, PAGE).map(card));
    more.hidden = !waiting.length;
  }

  function refresh() {
    const theme = themeOf(selection.target, selection.theme);
    const found = matching(selection);
    const typical = (theme?.examples ?? [])
      .map((i) => DATA.posts[i])
      .filter((p) => found.includes(p));
    waiting = [...new Set([...typical, ...found])];
    const name = selection.title ?? DATA.targets[selection.target]?.name ?? "All targets";
    document.getElementById("posts-title").textContent = theme ? `${name}: ${theme.name}` : name;
    document.getElementById("posts-count").textContent = describe(found.length, typical.length > 0);
    list.replaceChildren();
    showMore();
    dialog.scrollTop = 0;
  }

  function fill(name, any, options, value) {
    const select = field(name);
    select.replaceChildren(...[[any, ANY], ...options].map(([text, key]) => new Option(text, key)));
    select.value = value;
    select.hidden = !options.length;
  }

  function open(wanted) {
    selection = { ...blank, ...wanted };
    const { target, theme, label, first, last, group, words } = selection;
    const periods = DATA.periods.map((period, i) => [period.name, `${i},${i}`]);
    if (first !== last)
      periods.unshift([`${periods[first][0]} to ${periods[last][0]}`, `${first},${last}`]);
    fill(
      "theme",
      "Any theme",
      DATA.targets[target]?.themes.map((t) => [t.name, t.number]) ?? [],
      theme,
    );
    fill(
      "label",
      "Any sentiment",
      DATA.labels.map((name, i) => [name, i]),
      label,
    );
    fill(
      "period",
      "Any time",
      periods.length > 1 ? periods : [],
      first === ANY ? ANY : `${first},${last}`,
    );
    fill(
      "group",
      "Any group",
      DATA.groups.map((name, i) => [name, i]),
      group,
    );
    field("words").value = words;
    dialog.showModal();
    refresh();
  }

  dialog.addEventListener("input", ({ target: { name, value } }) => {
    const [first, last = first] = value.split(",").map(Number);
    Object.assign(
      selection,
      name === "period" ? { first, last } : { [name]: name === "words" ? value : first },
    );
    refresh();
  });
  more.addEventListener("click", showMore);
  document.getElementById("posts-close").addEventListener("click", () => dialog.close());
  dialog.addEventListener("click", (event) => {
    if (event.target === dialog && event.clientX < dialog.getBoundingClientRect().left)
      dialog.close();
  });
  document.addEventListener("click", (event) => {
    const button = event.target.closest("[data-posts]");
    if (!button) return;
    event.preventDefault();
    const { posts, matchup, title, words = "", ...numbers } = button.dataset;
    const parsed = Object.entries(numbers).map(([key, value]) => [key, Number(value)]);
    open({ target: Number(posts), matchup, title, words, ...Object.fromEntries(parsed) });
  });
  return { open, matching };
})();
