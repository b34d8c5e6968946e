// The funnel, the legend and the verdicts.

import { element, fill, icon, make, say } from "./dom.js";
import { UnitList } from "./units.js";

/** @import { Board } from "./board.js" */

/**
 * @param {Board} board
 * @param {() => void} show
 */
function showFunnel(board, show) {
  const steps = board.session.frame.funnel.map((step, index) => {
    return { ...step, ariaPressed: String(board.step === index) };
  });
  fill(element("funnel"), steps, ({ label, count, ariaPressed }, index) => {
    const onclick = () => {
      board.step = board.step === index ? null : index;
      board.redraw();
      show();
    };
    const title = "Show who is left at this stage. Press again for all stages.";
    return make("button", { ariaPressed, onclick, title }, make("b", {}, `${count} `), label);
  });
}

/** @param {Board} board */
export function showLegend({ stages, traces, rim, palette, session: { frame } }) {
  const used = new Set(frame.units.map((unit) => unit.stage));
  const isRare = (/** @type {string} */ name) => name === "task" || name === "limit";
  const isListed = (/** @type {{name: string}} */ { name }, /** @type {number} */ index) =>
    used.has(index) || (frame.cast !== null && !isRare(name));
  const corners = "M-6-2V-5H-3M3-5H6V-2M6 2V5H3M-3 5H-6V2";
  const entries = [
    ...stages.filter(isListed).reverse(),
    ...(frame.cast?.bounds ? [{ label: "Bounds", colour: palette.soft, glyph: corners }] : []),
    ...traces
      .filter((_, style) => frame.traces.some((trace) => trace.style === style))
      .map(({ label, colour, icon }) => ({ label, colour, glyph: icon })),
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
  const { detail, subject } = frame;
  element("selection").hidden = !detail;
  if (!detail) return;
  const stage = frame.units.find(({ id }) => id === detail.id)?.stage;
  say("unit-name", detail.name ? `${detail.name} (#${detail.id})` : `Unit #${detail.id}`);
  say("judge", subject && `Against ${subject.kind} ${subject.name}`);
  say("verdict", detail.sentence || subject?.note);
  say("course", detail.course);
  element("verdict").style.color = stages[stage || -1]?.colour ?? "";
  const cells = detail.facts.flatMap(([label, short, exact]) => [[label], [short, exact]]);
  fill(element("facts"), cells, ([text, title], index) =>
    index % 2 === 0 ? make("dt", {}, text) : make("dd", { title }, text),
  );
}

/** @param {Board} board */
export function attachInspector(board) {
  const units = new UnitList(board);
  const show = () => {
    const { frame } = board.session;
    if ((board.step ?? -1) >= frame.funnel.length) board.step = null;
    showFunnel(board, show);
    showLegend(board);
    showSelection(board);
    units.show();
    say("expectation", frame.expectation);
    say("idle", frame.subject?.note);
    say("stale", frame.stale ? "The file has changed on disk. Reload to see the new one." : null);
  };
  board.session.listeners.push(show);
}
