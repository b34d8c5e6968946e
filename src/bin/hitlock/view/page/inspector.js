// The funnel, the legend and the verdicts.

import { element, fill, get, icon, make, say } from "./dom.js";

/** @import { Board } from "./board.js" */

const MOST_ROWS = 40;

/** @param {Board} board */
function showFunnel(board) {
  const steps = board.session.frame.funnel.map((step, index) => {
    return { ...step, ariaPressed: String(board.step === index) };
  });
  fill(element("funnel"), steps, ({ label, count, ariaPressed }, index) => {
    const onclick = () => {
      board.step = board.step === index ? null : index;
      board.redraw();
      show(board);
    };
    const title = "Show who is left at this stage. Press again for all stages.";
    return make("button", { ariaPressed, onclick, title }, make("b", {}, `${count} `), label);
  });
}

/** @param {Board} board */
export function showLegend({ stages, rim, palette, session: { frame } }) {
  const used = new Set(frame.units.map((unit) => unit.stage));
  const isRare = (/** @type {string} */ name) => name === "task" || name === "limit";
  const entries = [
    ...stages.filter(({ name }, index) => used.has(index) || !isRare(name)).reverse(),
    { label: "Bounds", colour: palette.soft, glyph: "M-6-2V-5H-3M3-5H6V-2M6 2V5H3M-3 5H-6V2" },
    ...(rim
      ? [
          {
            label: "Rim map: a target centred here is hit",
            colour: palette.rim,
            glyph: "M-5-4H5M-5 0H5M-5 4H5",
          },
        ]
      : []),
  ];
  fill(element("legend"), entries, (entry) => make("li", {}, icon(entry), entry.label));
}

/** @param {Board} board */
function showSelection({ stages, session: { frame } }) {
  const unit = frame.units.find(({ id }) => id === frame.detail?.id);
  element("selection").hidden = !unit;
  if (!unit || !frame.detail) return;
  say("unit-name", unit.name ? `${unit.name} (#${unit.id})` : `Unit #${unit.id}`);
  say("verdict", frame.detail.sentence);
  element("verdict").style.color = stages[unit.stage || -1]?.colour ?? "";
  const cells = frame.detail.facts.flatMap(([label, short, exact]) => [[label], [short, exact]]);
  fill(element("facts"), cells, ([text, title], index) =>
    index % 2 === 0 ? make("dt", {}, text) : make("dd", { title }, text),
  );
}

/**
 * @param {Board} board
 * @param {string} id
 */
export async function reveal(board, id) {
  await board.session.select(id);
  const unit = board.session.frame.units.find((other) => other.id === id);
  if (unit && !board.camera.sees(unit.at)) board.look((camera) => ([camera.x, camera.y] = unit.at));
}

/** @param {Board} board Lists the units that got furthest. */
function showUnits(board) {
  const { frame, view } = board.session;
  const sought = get("find", HTMLInputElement).value.trim().toLowerCase().replace(/^#/, "");
  const least = frame.funnel[board.step ?? 0]?.stage ?? 0;
  const found = frame.units
    .filter(({ stage }) => (stage ?? 0) >= least)
    .filter(({ id, name }) => !sought || id === sought || name?.toLowerCase().includes(sought))
    .sort((a, b) => (b.stage ?? 0) - (a.stage ?? 0));
  const rows = found.slice(0, MOST_ROWS).map((unit) => {
    const { id, stage = -1, reason } = unit;
    const note = reason?.replaceAll("_", " ") ?? board.stages[stage]?.name ?? "";
    return {
      id,
      stage,
      note,
      name: `${unit.name ?? ""} #${id}`,
      ariaPressed: String(id === view.selected),
    };
  });
  const rest = found.length > MOST_ROWS ? [`and ${found.length - MOST_ROWS} more`] : [];
  fill(element("units"), [...rows, ...rest], (row) => {
    if (typeof row === "string") return make("small", {}, row);
    const { id, stage, note, name, ariaPressed } = row;
    const parts = [
      icon(board.stages[stage] ?? board.undecided),
      make("span", {}, name),
      make("small", {}, note),
    ];
    return make("button", { ariaPressed, onclick: () => reveal(board, id) }, ...parts);
  });
}

/** @param {Board} board */
function show(board) {
  if ((board.step ?? -1) >= board.session.frame.funnel.length) board.step = null;
  showFunnel(board);
  showLegend(board);
  showSelection(board);
  showUnits(board);
  say("expectation", board.session.frame.expectation);
}

/** @param {Board} board */
export function attachInspector(board) {
  board.session.listeners.push(() => show(board));
  element("find").addEventListener("input", () => showUnits(board));
}
