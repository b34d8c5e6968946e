// Plays the match in a browser, for run.js.

const parameters = new URLSearchParams(location.search);

/** @param {string} name */
const load = async (name) => new Uint8Array(await (await fetch(`/files/${name}`)).arrayBuffer());

/**
 * @param {string} name
 * @param {BodyInit} body
 */
const save = (name, body) => fetch(`/files/${name}`, { method: "PUT", body });

try {
  const { host } = await import("./match.js");
  const runs = Number(parameters.get("runs"));
  await save("line", await host(parameters.get("host") ?? "", runs, load, save));
} catch (error) {
  await save("error", String(error));
}
