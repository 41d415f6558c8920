// Keeps the shape's controls and notes in step with the filter that the engine built.

const LAYOUTS = {
  LINE: { name: 'line', summary: "Bloomline's default.", wordsPerLine: 2 },
  FAST: { name: 'fast', summary: 'The quickest, at some cost in false positives.', wordsPerLine: 1 },
  CLASSIC: { name: 'classic', summary: 'The textbook filter.' },
};

function describeLayout({ layout, hashes, linesPerKey }) {
  const { summary, wordsPerLine } = LAYOUTS[layout];
  if (layout === 'CLASSIC') return `${summary} A key picks ${plural(hashes, 'bit')} anywhere in the array.`;
  const words = wordsPerLine * linesPerKey;
  return `${summary} A key picks ${plural(linesPerKey, 'cache line')}, ${plural(wordsPerLine, 'word')} in `
    + `${linesPerKey === 1 ? 'it' : 'each'}, and ${plural(hashes / words, 'bit')} in ${words === 1 ? 'that' : 'each'} word.`;
}

/** Says why the filter differs from what was asked for, if it does. */
function describeRounding({ shape, askedBits }, askedHashes) {
  const reasons = [];
  if (askedBits !== shape.bits) {
    reasons.push(`This shape's size goes in steps of ${plural(shape.linesPerKey, 'cache line')} `
      + `(${formatCount(shape.linesPerKey * LINE_BITS)} bits), so ${formatCount(askedBits)} bits became ${formatCount(shape.bits)}.`);
  }
  if (askedHashes !== shape.hashes) {
    reasons.push(`A key's words take equal and limited shares of its bits, so ${plural(askedHashes, 'hash', 'hashes')} `
      + `became ${shape.hashes}.`);
  }
  return reasons.length === 0 ? '' : `${reasons.join(' ')} Choose Classic to get just what you asked for.`;
}

function describeChange(before, after) {
  if (rateOf(before.state.measured) === 0 && rateOf(after.state.measured) === 0) return '';
  const { layout, bits, hashes, linesPerKey } = before.shape;
  const lines = layout === 'CLASSIC' ? '' : `, ${plural(linesPerKey, 'line')} per key`;
  return `With the same keys, the measured rate went from ${formatRate(rateOf(before.state.measured))} `
    + `(${LAYOUTS[layout].name}, ${plural(bits, 'bit')}, ${plural(hashes, 'hash', 'hashes')}${lines}) `
    + `to ${formatRate(rateOf(after.state.measured))}.`;
}

function showShape(reply, askedHashes) {
  const { shape, hashChoices } = reply;
  const fields = byId('shape').elements;
  fields.layout.value = shape.layout;
  fields.bits.value = formatCount(shape.bits);
  // A click on this list also submits a typed size, and the reply must not replace the list while it is open.
  if ([...fields.hashes.options].map((option) => option.value).join() !== hashChoices.join()) {
    fields.hashes.replaceChildren(...hashChoices.map((count) => new Option(count)));
  }
  fields.hashes.value = shape.hashes;
  fields.linesPerKey.value = shape.linesPerKey;
  byId('lines-field').hidden = shape.layout === 'CLASSIC';
  byId('shape-note').textContent = describeLayout(shape);
  byId('rounding').textContent = describeRounding(reply, askedHashes);
}

