// The state of the page lives in its address, so that the back button works and a view can be shared.

const STEPS = { first: 14, more: 10, most: 84 };
const MAX_MATCHES = 30;
const SCROLLBAR = 16;

const part = (id) => document.getElementById(id);
const put = (id, ...children) => part(id).replaceChildren(...children.flat(Infinity).filter(Boolean));
const firstResult = byName.get("Paper.theorem1") ?? results[0] ?? nodes.at(-1);

let state = {};
let steps = STEPS.first;

function readState() {
  const asked = new URLSearchParams(location.hash.slice(1));
  const view = ["depends", "order"].find((name) => name === asked.get("view"));
  const of = byName.get(asked.get("of")) ?? (view === "depends" ? firstResult : undefined);
  return { view, of: view && of, at: byName.get(asked.get("at")) };
}

function button(words, enabled, act) {
  const made = html("button", { type: "button" }, words);
  made.disabled = !enabled;
  made.addEventListener("click", act);
  return made;
}

function showView() {
  const { view, of } = state;
  const bar = (heading, note, ...controls) =>
    put("bar", html("h2", {}, heading), html("span", { class: "faint" }, note), html("div", { class: "controls" }, controls));
  const room = () => ({ width: part("view").offsetWidth - SCROLLBAR, height: part("view").offsetHeight });
  const draw = (shown) => put("view", drawing(inOrder(shown), room()));
  put("legend", view !== "order" && legend());
  if (view === "order") {
    const some = of ? [...inOrder(below(of)), of] : nodes;
    const unfold = (open) => () => part("order").querySelectorAll("details").forEach((file) => (file.open = open));
    bar(`Reading order for ${of ? nameOf(of) : "the whole library"}`, `${sizeOf(some)}, each after all that it uses`,
      of && html("a", { class: "button", href: address({ view, at: state.at }) }, "Whole library"),
      button("Open all", true, unfold(true)), button("Close all", true, unfold(false)));
    put("view", readingList(some));
  } else if (view === "depends") {
    const all = mainSteps(of);
    const change = (by) => () => {
      steps += by;
      showView();
      showChoice();
      part("bar").querySelectorAll("button")[by > 0 ? 1 : 0].focus();
    };
    const note = steps < all.length ? `the ${steps} main steps of ${all.length}` : count(all.length, "step");
    bar(`What ${nameOf(of)} depends on`, note,
      button("Fewer", steps > STEPS.more, change(-STEPS.more)),
      button("More", steps < Math.min(all.length, STEPS.most), change(STEPS.more)));
    draw([...all.slice(0, steps), of]);
  } else {
    bar("The results and their main steps", `${data.overview.length} of ${count(nodes.length, "declaration")}`);
    draw(data.overview.map((place) => nodes[place]));
  }
}

/** Show the chosen node in the side panel, and light up what it rests on. */
function showChoice() {
  const { view, of, at } = state;
  const subject = at ?? of;
  const tab = (name, target, words) =>
    html("a", { href: address({ view: name, of: target, at }), "aria-current": name === view }, words);
  put("tabs", tab(undefined, undefined, "Overview"), tab("depends", subject, "Dependencies"),
    tab("order", subject, "Reading order"));
  put("detail", subject ? details(subject) : welcome(firstResult));
  part("detail").scrollTop = 0;

  const marked = [...part("view").querySelectorAll("[data-name]")];
  const chosen = marked.find((each) => each.dataset.name === at?.id);
  const lit = (name) => Boolean(chosen) && (name === at.id || below(at).has(byName.get(name)));
  const narrows = marked.some((each) => !lit(each.dataset.name));
  for (const each of marked) {
    each.classList.toggle("chosen", each === chosen);
    each.classList.toggle("aside", Boolean(chosen) && !lit(each.dataset.name));
  }
  for (const edge of part("view").querySelectorAll(".edge")) {
    if (edge.classList.toggle("lit", narrows && lit(edge.dataset.user))) edge.parentNode.append(edge);
  }
  if (at !== of) chosen?.closest("details")?.setAttribute("open", "");
  if (part("detail").offsetLeft > 0 && (at !== of || view !== "order")) {
    chosen?.scrollIntoView({ block: "nearest" });
  }
}

function show(event) {
  const before = state;
  state = readState();
  if (!event || state.view !== before.view || state.of !== before.of) {
    steps = STEPS.first;
    showView();
    part("view").scrollTo(0, 0);
  }
  showChoice();
}

function showMatches(query) {
  const found = query.trim() ? search(query) : null;
  part("matches").hidden = !found;
  part("search").setAttribute("aria-expanded", Boolean(found));
  const option = (node, index) => link(node, { role: "option", "aria-selected": index === 0 },
    html("code", {}, node.label), html("small", { class: "faint" }, gist(node)));
  const note = (words) => html("p", { class: "faint" }, words);
  put("matches", found && [
    found.slice(0, MAX_MATCHES).map(option),
    found.length === 0 && note("No declaration matches."),
    found.length > MAX_MATCHES && note(`${found.length - MAX_MATCHES} more: add a word.`),
  ]);
}

part("search").addEventListener("input", (event) => showMatches(event.target.value));
part("search").addEventListener("focus", (event) => showMatches(event.target.value));
part("search").addEventListener("keydown", (event) => {
  const options = [...part("matches").querySelectorAll("a")];
  const current = options.findIndex((option) => option.getAttribute("aria-selected") === "true");
  const move = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (event.key === "Escape") showMatches("");
  if (event.key === "Enter") options[current]?.click();
  if (move && options.length) {
    event.preventDefault();
    const next = options.at((current + move) % options.length);
    for (const option of options) option.setAttribute("aria-selected", option === next);
    next.scrollIntoView({ block: "nearest" });
  }
});

document.addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target === part("search")) return;
  event.preventDefault();
  part("search").select();
  part("search").focus();
});

document.addEventListener("click", (event) => {
  const name = event.target.closest("[data-name]")?.dataset.name;
  if (name && !event.ctrlKey && !event.metaKey && !event.shiftKey) {
    event.preventDefault();
    location.hash = address({ ...state, at: byName.get(name) });
    // In a narrow window the panel lies under the map.
    if (part("detail").offsetLeft === 0) part("detail").scrollIntoView();
  }
  if (event.target !== part("search")) showMatches("");
});

for (const type of ["mouseover", "focusin"]) {
  part("view").addEventListener(type, (event) => {
    const name = event.target.closest(".node")?.dataset.name;
    for (const edge of part("view").querySelectorAll(".edge")) {
      const touches = [edge.dataset.used, edge.dataset.user].includes(name);
      if (edge.classList.toggle("near", touches)) edge.parentNode.append(edge);
    }
  });
}

let width = innerWidth;
addEventListener("resize", () => {
  if (innerWidth === width || state.view === "order") return;
  width = innerWidth;
  showView();
  showChoice();
});
addEventListener("hashchange", show);
show();
