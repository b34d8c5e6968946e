// The funnel, the legend and the verdicts.

import { element, fill, icon, make, say } from "./dom.js";
import { UnitList } from "./units.js";

/** @import { Board } from "./board.js" */

/** @param {Board} board */
function showFunnel({ session }) {
  const steps = session.frame.funnel.map((step, index) => {
    return { ...step, ariaPressed: String(session.view.step === index) };
  });
  fill(element("funnel"), steps, ({ label, count, ariaPressed }, index) => {
    const onclick = () => session.go({ step: session.view.step === index ? null : index });
    const title = "Show who is left at this stage. Press again for all stages.";
    return make("button", { ariaPressed, onclick, title }, make("b", {}, `${count} `), label);
  });
}

/** @param {Board} board */
export function showLegend({ rim, palette, session: { frame } }) {
  const label = "Rim map: a target centred here is hit";
  const ofRim = rim ? [{ label, colour: palette.rim, icon: "M-5-4H5M-5 0H5M-5 4H5" }] : [];
  const entries = [...frame.drawing.legend, ...ofRim];
  fill(element("legend"), entries, (entry) => make("li", {}, icon(entry), entry.label));
}

/** @param {Board} board */
function showSelection({ stages, session: { frame } }) {
  const { detail, subject, whole } = frame;
  element("selection").hidden = !detail;
  if (!detail) return;
  const stage = frame.units.find(({ id }) => id === detail.id)?.stage;
  say("unit-name", detail.name ? `${detail.name} (#${detail.id})` : `Unit #${detail.id}`);
  const ticks = whole?.ticks ? `, in ${whole.ticks}` : "";
  say("judge", subject && `Against ${subject.kind} ${subject.name}${ticks}`);
  say("verdict", detail.sentence || subject?.note);
  say("course", detail.course);
  say("order", detail.order);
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
    showFunnel(board);
    showLegend(board);
    showSelection(board);
    units.show();
    say("expectation", frame.expectation);
    say("idle", frame.subject?.note);
    say("warnings", frame.warnings.map((text) => `Warning: ${text}`).join("\n"));
    say("stale", frame.stale ? "The file has changed on disk. Reload to see the new one." : null);
  };
  board.session.listeners.push(show);
}
