// A worker that plays replays again, which for a long match takes too long for the page's thread.

// A worker has no import map.
import { diff, verify } from "../dist/browser.js";

addEventListener("message", ({ data: [replay, other] }) => {
  postMessage(other ? diff(replay, other) : verify(replay));
});
