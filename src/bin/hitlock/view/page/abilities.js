// A scene's abilities, and the switch between one tick of a task and its whole path.

import { element, fill, get, make } from "./dom.js";
import { ANY_SUBJECT } from "./session.js";

/** @import { Session } from "./session.js" */

/** @param {Session} session */
function showAbilities(session) {
  const { frame, view } = session;
  const rows = frame.abilities.map(([id, name, start]) => {
    return { id, name, start, ariaPressed: String(id === view.task) };
  });
  element("abilities-section").hidden = rows.length === 0;
  fill(element("abilities"), rows, ({ id, name, start, ariaPressed }) => {
    const onclick = () => session.go({ ...ANY_SUBJECT, task: id, whole: true });
    const parts = [make("span", {}, name), make("small", {}, `from tick ${start}`)];
    return make("button", { ariaPressed, onclick, title: "Show its whole path" }, ...parts);
  });
}

/** @param {Session} session */
export function attachAbilities(session) {
  const whole = get("whole", HTMLInputElement);
  whole.onchange = () => {
    const { frame, view } = session;
    const start = frame.abilities.find(([id]) => id === view.task)?.[2];
    // Back from the whole path, to a tick in which there is something to see.
    const isIdle =
      !whole.checked && frame.whole?.ticks && !frame.tasks.some(([id]) => id === view.task);
    session.go({ whole: whole.checked, tick: isIdle ? (start ?? view.tick) : view.tick });
  };
  session.listeners.push(() => {
    showAbilities(session);
    Object.assign(whole, { checked: session.frame.whole !== null, disabled: !session.view.task });
  });
}
