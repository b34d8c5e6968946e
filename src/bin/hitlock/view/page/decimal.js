// Sums of decimal texts. A float would round away the digits that decide a grazing hit.

/** Far more than the engine keeps. */
const PLACES = 20;

/** @param {string} text */
function scaled(text) {
  const parts = /^([+-]?)(\d*)\.?(\d*)(?:e([+-]?\d{1,2}))?$/i.exec(text);
  const [, sign, whole, fraction, exponent = "0"] = parts ?? ["", "", "0", ""];
  const shift = PLACES - fraction.length + Number(exponent);
  const [digits, power] = [BigInt(`${sign}0${whole}${fraction}`), 10n ** BigInt(Math.abs(shift))];
  return shift < 0 ? digits / power : digits * power;
}

/**
 * @param {string} text
 * @param {number} step
 */
export function plus(text, step) {
  if (step === 0) return text;
  const sum = scaled(text) + scaled(String(step));
  const digits = String(sum < 0n ? -sum : sum).padStart(PLACES + 1, "0");
  const plain = `${digits.slice(0, -PLACES)}.${digits.slice(-PLACES)}`.replace(/\.?0*$/, "");
  return (sum < 0n ? "-" : "") + plain;
}
