// The page is whole without this script, which adds the panel, the filter and the keys.
// It only copies nodes and sets their text, so nothing from a bundle is ever read as markup.
(() => {
  "use strict";
  const root = document.documentElement;
  const all = (selector, scope = document) => [...scope.querySelectorAll(selector)];
  const numbers = (text) => (text ? text.split(" ").map(Number) : []);
  const make = (tag, className, ...children) => {
    const node = document.createElement(tag);
    if (className) node.className = className;
    node.append(...children);
    return node;
  };
  const gateRow = (cluster, gate) => document.getElementById(cluster.id + "g" + gate);
  const icon = (row) => document.querySelector("#icons ." + CSS.escape(row.cells[0].textContent)).cloneNode(true);
  const title = (row) => row.cells[2].firstChild.textContent;

  // The panel of a gate

  function chips(cluster, heading, gates, current, among) {
    if (gates.length === 0) return [];
    const buttons = gates.map((gate) => {
      const row = gateRow(cluster, gate);
      const button = make("button", "", icon(row), " ", title(row));
      button.dataset.gate = gate;
      if (among) button.dataset.among = among.join(" ");
      if (gate === current) button.setAttribute("aria-current", "true");
      return button;
    });
    return [make("h4", "", heading), make("div", "chips", ...buttons)];
  }

  function findingsOf(cluster, gate) {
    const own = all("[data-of]", cluster).filter((finding) => numbers(finding.dataset.of).includes(gate));
    return own.map((finding, i) => {
      const line = finding.querySelector(".line, summary").textContent;
      const parts = [finding.querySelector(":scope > .sub"), finding.querySelector(".parts")].filter(Boolean);
      const copy = make("details", "finding", make("summary", "", line), ...parts.map((part) => part.cloneNode(true)));
      copy.open = i === 0;
      return copy;
    });
  }

  function show(explorer, gate, among) {
    const cluster = explorer.closest(".cluster");
    const row = gateRow(cluster, gate);
    const [status, stage, , when, detail] = [...row.cells].map((cell) => cell.textContent.trim());
    const boxes = all(".box", explorer);
    const box = boxes.find((box) => numbers(box.dataset.gates).includes(gate));
    among = among || (box ? numbers(box.dataset.gates) : []);
    for (const other of boxes) {
      other.setAttribute("aria-pressed", other === box);
      if (box) other.tabIndex = other === box ? 0 : -1;
    }
    light(explorer, box);
    const findings = findingsOf(cluster, gate);
    const told = findings.some((finding) => finding.firstChild.textContent.includes(detail));
    const waiters = all("[data-needs]", cluster).flatMap((other, i) => (numbers(other.dataset.needs).includes(gate) ? [i] : []));
    explorer.querySelector(".panel").replaceChildren(make("div", "",
      make("h3", "", title(row)),
      row.querySelector("code").cloneNode(true),
      make("p", "", make("span", "state " + status, icon(row), " ", status), when && " at " + when, stage && " · " + stage),
      make("p", "", told ? "" : detail),
      ...(among.length > 1 ? chips(cluster, "One of " + among.length, among, gate, among) : []),
      make("h4", "", "Findings"),
      ...(findings.length ? findings : [make("p", "sub", "None of its own.")]),
      ...chips(cluster, "Needs", numbers(row.dataset.needs)),
      ...chips(cluster, "Needed by", waiters)));
  }

  function light(explorer, box) {
    const index = all(".box", explorer).indexOf(box);
    for (const edge of all(".edge", explorer)) edge.classList.toggle("near", numbers(edge.dataset.ends).includes(index));
  }

  // prepare runs when a cluster is first seen, so that a page of many opens at once.
  function prepare(cluster) {
    if (cluster.dataset.ready) return;
    cluster.dataset.ready = "true";
    for (const command of all(".command", cluster)) command.append(make("button", "", "Copy"));
    for (const explorer of all(".explorer", cluster)) {
      const boxes = all(".box", explorer);
      const first = explorer.querySelector(".box.failed") || explorer.querySelector(".box.waiting, .box.unknown") || boxes[0];
      for (const box of boxes) {
        box.setAttribute("role", "button");
        box.tabIndex = box === first ? 0 : -1;
      }
      if (explorer.closest(".gates")) show(explorer, numbers(first.dataset.gates)[0]);
      explorer.querySelector(".panel .finding")?.removeAttribute("open"); // it stands in full just above
      const canvas = explorer.querySelector(".canvas");
      canvas.scrollLeft = centre(first).x - centre(canvas).x;
    }
  }

  function choose(box) {
    const explorer = box.closest(".explorer");
    show(explorer, numbers(box.dataset.gates)[0]);
    // In a narrow window the panel lies below the graph.
    if (getComputedStyle(explorer).display === "block") explorer.querySelector(".panel h3").scrollIntoView({ block: "center" });
  }

  function centre(node) {
    const { left, top, width, height } = node.getBoundingClientRect();
    return { x: left + width / 2, y: top + height / 2 };
  }

  // step moves to the nearest box in a direction, and prefers one that lies straight ahead.
  function step(box, [dx, dy]) {
    const from = centre(box);
    let best, least = Infinity;
    for (const other of all(".box", box.parentNode)) {
      const to = centre(other);
      const ahead = (to.x - from.x) * dx + (to.y - from.y) * dy;
      const aside = Math.abs((to.x - from.x) * dy) + Math.abs((to.y - from.y) * dx);
      const cost = dx ? ahead + 40 * aside : 40 * ahead + aside;
      if (ahead > 2 && cost < least) [best, least] = [other, cost];
    }
    if (!best) return;
    show(box.closest(".explorer"), numbers(best.dataset.gates)[0]);
    best.focus();
  }

  async function copy(button) {
    const code = button.previousSibling;
    try {
      await navigator.clipboard.writeText(code.textContent);
      button.textContent = "Copied";
    } catch {
      getSelection().selectAllChildren(code);
      button.textContent = "Selected";
    }
    setTimeout(() => (button.textContent = "Copy"), 1500);
  }

  // The filter

  const field = document.getElementById("filter");
  const texts = new WeakMap();
  const opened = new Set();
  const textOf = (node) => texts.get(node) ?? texts.set(node, node.textContent.toLowerCase()).get(node);
  const holds = (node, words) => words.every((word) => textOf(node).includes(word));

  function sift(cluster, words) {
    const rows = all("[data-row]", cluster);
    for (const row of rows) row.hidden = !holds(row, words);
    for (const group of all("[data-group]", cluster)) {
      group.hidden = words.length > 0 && !group.querySelector("[data-row]:not([hidden])");
      if (words.length && group.matches("details:not([open], [hidden])")) opened.add(group), (group.open = true);
    }
    for (const box of all(".box", cluster)) {
      box.classList.toggle("faded", numbers(box.dataset.gates).every((gate) => gateRow(cluster, gate).hidden));
    }
    return rows.filter((row) => !row.hidden).length;
  }

  // Among several clusters, a filter picks clusters by their names, facts and findings: every one has the same gates.
  function pick(clusters, words) {
    const verdicts = all("button[data-verdict][aria-pressed=true]").map((button) => button.dataset.verdict);
    for (const cluster of clusters) {
      const about = all(":scope > summary, [data-of], .facts", cluster);
      const found = words.every((word) => about.some((part) => textOf(part).includes(word)));
      cluster.hidden = !found || (verdicts.length > 0 && !verdicts.includes(cluster.dataset.verdict));
    }
    return words.length + verdicts.length ? clusters.filter((cluster) => !cluster.hidden).length + " of " + clusters.length : "";
  }

  function filter() {
    const words = field.value.toLowerCase().split(/\s+/).filter(Boolean);
    const clusters = all(".cluster");
    for (const group of opened) group.open = false;
    opened.clear();
    let result;
    if (clusters.length === 1) {
      const n = sift(clusters[0], words);
      result = words.length ? n + (n === 1 ? " match" : " matches") : "";
    } else {
      result = pick(clusters, words);
    }
    document.getElementById("matches").textContent = result;
  }

  // Events

  const clicks = {
    ".box": choose,
    ".command button": copy,
    ".chips button"(button) {
      const explorer = button.closest(".explorer");
      show(explorer, Number(button.dataset.gate), button.dataset.among && numbers(button.dataset.among));
      const heading = explorer.querySelector(".panel h3");
      heading.tabIndex = -1;
      (explorer.querySelector(".chips [aria-current]") || heading).focus();
    },
    ".stages a"(link, event) {
      const explorer = link.closest(".cluster").querySelector(".gates .explorer");
      const gates = numbers(link.dataset.gates);
      if (!explorer || gates.length === 0) return;
      event.preventDefault();
      show(explorer, gates[0], gates);
      const box = explorer.querySelector(".box[aria-pressed=true]");
      (box || explorer.querySelector(".panel h3")).scrollIntoView({ block: "center" });
      box?.focus({ preventScroll: true });
    },
    "button[data-verdict]"(button) {
      button.setAttribute("aria-pressed", button.getAttribute("aria-pressed") !== "true");
      filter();
    },
    "[data-find]"(button) {
      field.value = button.dataset.find;
      filter();
    },
    ".causes a"(link) {
      Object.assign(document.getElementById(link.hash.slice(1)), { hidden: false, open: true });
    },
    "#theme"() {
      root.dataset.theme = getComputedStyle(root).colorScheme === "dark" ? "light" : "dark";
    },
  };
  addEventListener("click", (event) => {
    for (const [selector, act] of Object.entries(clicks)) {
      const target = event.target.closest(selector);
      if (target) return act(target, event);
    }
  });

  const arrows = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
  addEventListener("keydown", (event) => {
    const box = event.target.closest(".box");
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key === "/" && event.target !== field) field.focus();
    else if (event.key === "Escape") (field.value = ""), filter();
    else if (box && arrows[event.key]) step(box, arrows[event.key]);
    else if (box && (event.key === "Enter" || event.key === " ")) choose(box);
    else return;
    event.preventDefault();
  });
  addEventListener("mouseover", (event) => {
    const explorer = event.target.closest(".explorer");
    if (explorer) light(explorer, event.target.closest(".box") || explorer.querySelector(".box[aria-pressed=true]"));
  });
  addEventListener("toggle", ({ target }) => target.matches(".cluster[open]") && prepare(target), true);
  field.addEventListener("input", filter);

  // Paper has no clicks, so it gets the lines around each cause's first citation, and what was not read.
  let unfolded = [];
  addEventListener("beforeprint", () => {
    unfolded = all(".main .cite:first-of-type:not([open]), details.problems:not([open])");
    for (const details of unfolded) details.open = true;
  });
  addEventListener("afterprint", () => unfolded.forEach((details) => (details.open = false)));

  root.classList.add("scripted");
  const linked = document.getElementById(location.hash.slice(1));
  if (linked?.matches("details.cluster")) linked.open = true;
  all("article.cluster, .cluster[open]").forEach(prepare);
})();
