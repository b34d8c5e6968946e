// Where the browsers are, and how they start without calling home.

import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

/** @type {Record<string, string[]>} */
const COMMANDS = {
  chromium: ["chromium", "chromium-browser", "google-chrome"],
  firefox: ["firefox-esr", "firefox"],
};

export const CHROMIUM_FLAGS = [
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  // As root it does not start with its sandbox.
  ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
];

export const FIREFOX_PREFERENCES = Object.entries({
  "app.normandy.enabled": false,
  "browser.aboutwelcome.enabled": false,
  "browser.newtabpage.enabled": false,
  "browser.region.network.url": "",
  "browser.safebrowsing.malware.enabled": false,
  "browser.safebrowsing.phishing.enabled": false,
  "browser.startup.homepage_override.mstone": "ignore",
  "datareporting.healthreport.uploadEnabled": false,
  "datareporting.policy.dataSubmissionEnabled": false,
  "dom.max_script_run_time": 0,
  "dom.push.connection.enabled": false,
  "extensions.getAddons.cache.enabled": false,
  "extensions.systemAddon.update.enabled": false,
  "network.captive-portal-service.enabled": false,
  "network.connectivity-service.enabled": false,
  // No name is looked up, so only the page's own server, which has an address, is reached.
  "network.dns.disabled": true,
})
  .map(([name, value]) => `user_pref("${name}", ${JSON.stringify(value)});\n`)
  .join("");

/** @param {string} browser `chromium` or `firefox`. */
export function find(browser) {
  const places = (process.env.PATH ?? "").split(delimiter);
  const candidates = COMMANDS[browser].flatMap((name) => places.map((place) => join(place, name)));
  const path = process.env[browser.toUpperCase()] ?? candidates.find(existsSync);
  if (!path) throw new Error(`put ${browser} on PATH, or its path in ${browser.toUpperCase()}`);
  return path;
}
