// Looks at the table in every animation frame, and counts those in which rows with text do not fill it.
const grid = document.querySelector("[role=grid]");
window.sampled = { seen: 0, blank: 0, tops: new Set() };
window.look = () => {
  const box = grid.getBoundingClientRect();
  const headings = grid.querySelector("[aria-rowindex='1']").getBoundingClientRect();
  const rows = [...grid.querySelectorAll("[role=rowgroup] > [role=row]")];
  const [first, last] = [rows[0], rows.at(-1)].map((row) => row?.getBoundingClientRect());
  const filled =
    rows.length > 0 &&
    rows.every((row) => row.textContent.includes("Entry")) &&
    Math.abs(headings.top - box.top) <= 1 &&
    first.top <= headings.bottom + 1 &&
    last.bottom >= box.top + grid.clientHeight - 1;
  sampled.seen += 1;
  sampled.blank += filled ? 0 : 1;
  sampled.tops.add(rows[0]?.getAttribute("aria-rowindex"));
};
const everyFrame = () => {
  look();
  requestAnimationFrame(everyFrame);
};
everyFrame();
