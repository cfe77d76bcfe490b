"use strict";
const search = document.getElementById("search");
const count = document.getElementById("count");
const total = count.textContent;
const groups = document.querySelectorAll("nav > div, #rules > div");
const links = document.querySelectorAll("nav a");
const rules = [...document.querySelectorAll(".rule")].map((card, index) => ({
  card,
  link: links[index],
  name: links[index].textContent.toLowerCase(),
  definition: card.querySelector("code").textContent.toLowerCase(),
}));

const wanted = () => search.value.trim().toLowerCase();

function filter() {
  const text = wanted();
  let shown = 0;
  for (const rule of rules) {
    const match = rule.name.includes(text) || rule.definition.includes(text);
    rule.card.hidden = rule.link.hidden = !match;
    shown += match;
  }
  for (const group of groups) {
    const size = [...group.children].filter((member) => !member.hidden).length;
    group.style.setProperty("--size", size);
    group.hidden = size === 0;
  }
  count.textContent = text ? `${shown.toLocaleString("en")} of ${total}` : total;
  document.getElementById("no-match").hidden = shown > 0;
  document.body.classList.toggle("searching", text !== "");
}

function clearSearch() {
  search.value = "";
  filter();
}

// A link may lead to a rule that the search hides.
function reveal(hash) {
  const card = document.getElementById(hash.slice(1));
  if (!card?.hidden) return;
  clearSearch();
  card.scrollIntoView();
}

search.addEventListener("input", () => {
  filter();
  window.scrollTo(0, 0);
});
search.addEventListener("keydown", (event) => {
  if (event.key === "Escape") clearSearch();
  if (event.key !== "Enter") return;
  const text = wanted();
  const best = rules.find((rule) => rule.name === text) ??
    rules.find((rule) => rule.name.includes(text)) ??
    rules.find((rule) => !rule.card.hidden);
  best?.link.click();
});
document.addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target === search) return;
  event.preventDefault();
  search.select();
  search.focus();
});
document.addEventListener("click", (event) => {
  reveal(event.target.closest("a")?.getAttribute("href") ?? "");
});
window.addEventListener("hashchange", () => reveal(location.hash));
