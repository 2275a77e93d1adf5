"use strict";

const details = Object.assign(document.createElement("div"), {id: "details", hidden: true, role: "tooltip"});
document.body.append(details);
let shown = null;

function show(target) {
  if (target === shown) return;
  shown?.classList.remove("shown");
  shown = target;
  details.hidden = !target;
  if (!target) return;
  target.classList.add("shown");
  const template = target.closest("figure").querySelectorAll("template")[target.dataset.details];
  details.replaceChildren(template.content.cloneNode(true));
  details.style.left = "0";

  // Beside the target where there is room, or else below or above it.
  const box = target.getBoundingClientRect();
  const {clientWidth, clientHeight} = document.documentElement;
  const {offsetWidth: width, offsetHeight: height} = details;
  const within = (value, most) => Math.max(8, Math.min(value, most - 8));
  let left = box.right + 8 + width < clientWidth ? box.right + 8 : box.left - 8 - width;
  let top = within(box.top - 8, clientHeight - height);
  if (left < 0) {
    left = within(box.left - width / 2, clientWidth - width);
    top = box.bottom + 8 + height < clientHeight ? box.bottom + 8 : box.top - 8 - height;
  }
  details.style.left = `${left + scrollX}px`;
  details.style.top = `${top + scrollY}px`;
}

// As in the window: the nearest point within reach, or else the box there.
function targetAt(event, svg, points) {
  const place = new DOMPoint(event.clientX, event.clientY).matrixTransform(svg.getScreenCTM().inverse());
  let found = event.target.closest("rect[data-details]");
  let reach = event.pointerType === "touch" ? 24 : 14;
  for (const point of points) {
    const distance = Math.hypot(point.cx.baseVal.value - place.x, point.cy.baseVal.value - place.y);
    if (distance < reach) [found, reach] = [point, distance];
  }
  return found;
}

// A chart is one stop for Tab, and the arrows go from target to target.
function enliven(svg) {
  const targets = [...svg.querySelectorAll("[data-details]")];
  const points = targets.filter((target) => target.tagName === "circle");
  targets.forEach((target, index) => {
    const title = target.querySelector("title");
    target.setAttribute("role", "img");
    target.setAttribute("aria-label", title.textContent);
    title.remove();
    target.tabIndex = index === 0 ? 0 : -1;
    target.addEventListener("focus", () => target.matches(":focus-visible") && show(target));
    target.addEventListener("blur", () => target === shown && show(null));
    target.addEventListener("keydown", (event) => {
      const step = {ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1}[event.key];
      if (!step) return;
      event.preventDefault();
      const next = targets.at((index + step) % targets.length);
      target.tabIndex = -1;
      next.tabIndex = 0;
      next.focus();
      show(next);
    });
  });
  for (const type of ["pointermove", "pointerdown"]) {
    svg.addEventListener(type, (event) => show(targetAt(event, svg, points)));
  }
  svg.addEventListener("pointerleave", (event) => event.pointerType !== "touch" && show(null));
}

const collator = new Intl.Collator("en", {numeric: true});

// Cells without a number go last either way.
function sortBy(header) {
  const isNumber = header.classList.contains("number");
  const before = header.getAttribute("aria-sort");
  const descends = before ? before === "ascending" : isNumber;
  for (const other of header.parentNode.cells) other.removeAttribute("aria-sort");
  header.setAttribute("aria-sort", descends ? "descending" : "ascending");
  const body = header.closest("table").tBodies[0];
  const rows = [...body.rows].map((row) => {
    const cell = row.cells[header.cellIndex];
    return {row, text: cell.textContent, value: Number(cell.dataset.value)};
  });
  const sign = descends ? -1 : 1;
  rows.sort((a, b) => isNumber ? isNaN(a.value) - isNaN(b.value) || sign * (a.value - b.value) || 0
                               : sign * collator.compare(a.text, b.text));
  for (const {row} of rows) body.append(row);
}

function makeButton(text) {
  return Object.assign(document.createElement("button"), {type: "button", textContent: text});
}

function makeHint(text) {
  return Object.assign(document.createElement("p"), {className: "lead hint", textContent: text});
}

document.querySelector("figure")?.before(makeHint("Hover over a point, or tap it, for its details."));
document.querySelector(".results")?.before(makeHint("Click a heading to sort by it."));
document.querySelectorAll("figure svg[role]").forEach(enliven);
document.addEventListener("keydown", (event) => event.key === "Escape" && show(null));
document.addEventListener("pointerdown", (event) => event.target.closest("figure svg") || show(null));

for (const header of document.querySelectorAll(".results th")) {
  header.replaceChildren(makeButton(header.textContent));
  header.addEventListener("click", () => sortBy(header));
}

for (const code of document.querySelectorAll("pre code")) {
  const button = makeButton("Copy");
  code.after(button);
  button.addEventListener("click", async () => {
    getSelection().selectAllChildren(code);
    try {
      await navigator.clipboard.writeText(code.textContent);
      button.textContent = "Copied";
    } catch {
      button.textContent = "Selected";
    }
  });
}
