// Appended to a report, it does what a reader would and leaves what it saw in the page.
const seen = {refused: []};
document.addEventListener("securitypolicyviolation", (event) => seen.refused.push(event.effectiveDirective));

addEventListener("load", () => {
  const all = (selector, root = document) => [...root.querySelectorAll(selector)];
  const tip = document.getElementById("details");
  const tipText = () => (tip.hidden ? "" : tip.textContent);
  const charts = all("figure svg[role]").filter((svg) => svg.getBoundingClientRect().width > 0);
  const point = (target, type, pointerType, offset = 0) => {
    target.scrollIntoView({block: "center"});
    const box = target.getBoundingClientRect();
    const [clientX, clientY] = [box.x + box.width / 2 + offset, box.y + box.height / 2];
    document.elementFromPoint(clientX, clientY)
        .dispatchEvent(new PointerEvent(type, {clientX, clientY, pointerType, bubbles: true}));
    return tipText();
  };
  const press = (key) => {
    document.activeElement.dispatchEvent(new KeyboardEvent("keydown", {key, bubbles: true}));
    return tipText();
  };

  const points = all("circle[data-details]", charts[0]);
  seen.hovered = points.map((target) => point(target, "pointermove", "mouse"));
  seen.besideAPoint = point(points[0], "pointermove", "mouse", -19);
  seen.tapped = point(points[0], "pointerdown", "touch", -19);
  points[0].focus();
  seen.keyed = press("ArrowRight");
  seen.escaped = press("Escape");
  seen.silentCharts = charts.filter((svg) => !point(svg.querySelector("[data-details]"), "pointermove", "mouse")).length;
  seen.layouts = [...new Set(charts.map((svg) => svg.parentNode.className))];
  seen.overflow = document.documentElement.scrollWidth - document.documentElement.clientWidth;

  const table = document.querySelector(".results");
  // How far the first column moves when the rest is scrolled to its end, or null if nothing scrolls.
  const driftOf = (first, scroller) => {
    const before = first.getBoundingClientRect().x;
    scroller.scrollLeft = scroller.scrollWidth;
    return scroller.scrollLeft > 0 ? before - first.getBoundingClientRect().x : null;
  };
  const pinned = all(".pinned").find((svg) => svg.getBoundingClientRect().width > 0);
  seen.drifts = [driftOf(table.querySelector("td"), table), pinned ? driftOf(pinned, pinned.parentNode) : null];
  seen.belowFirstCell = getComputedStyle(table.querySelector("td"), "::after").content;
  const header = all("th", table).find((cell) => cell.textContent.startsWith("Compress"));
  const sorted = () => {
    header.querySelector("button").click();
    return all("tbody tr", table).map((row) => row.cells[header.cellIndex].textContent).filter(
        (text, index, column) => text !== column[index - 1]);
  };
  seen.descending = sorted();
  seen.ascending = sorted();

  seen.text = document.querySelector("main").innerText;
  seen.title = document.title;
  seen.foreign = all("img, iframe, [onerror], [onload], [src]").length;
  seen.scripts = document.scripts.length;
  seen.executed = "executed" in window;

  const finish = () => document.body.replaceChildren(`SEEN${encodeURIComponent(JSON.stringify(seen))}SEEN`);
  if (!location.hash) return finish();
  // The test's own server, which the policy is to keep the page from.
  const picture = Object.assign(new Image(), {src: location.hash.slice(1)});
  picture.onerror = picture.onload = () => setTimeout(finish, 50);
});
