// Shows the filter's counts, rates and memory.

function showFigures({ keys, stats, measured, predictedRate }) {
  const orMore = stats.setBits === stats.totalBits ? ' or more' : '';
  const texts = {
    keys: plural(keys, 'key'),
    'keys-note': keys === 0 ? '' : `(${formatCount(stats.estimatedKeys)}${orMore}, judging by the bits)`,
    fill: formatRate(stats.setBits / stats.totalBits),
    'fill-note': `${formatCount(stats.setBits)} of ${formatCount(stats.totalBits)}`,
    measured: formatRate(rateOf(measured)),
    probes: formatCount(measured.probes),
    hits: formatCount(measured.falsePositives),
    'from-bits': formatRate(stats.falsePositiveRate),
    predicted: formatRate(predictedRate),
  };
  Object.entries(texts).forEach(([id, text]) => (byId(id).textContent = text));
}

function showMemory({ keys, filterBytes, hashSetBytes }) {
  const most = Math.max(filterBytes, hashSetBytes);
  for (const [name, bytes] of [['filter', filterBytes], ['set', hashSetBytes]]) {
    byId(`${name}-bytes`).textContent = formatBytes(bytes);
    byId(`${name}-bar`).style.width = `${(100 * bytes) / most}%`;
  }
  const ratio = formatShort(most / Math.min(filterBytes, hashSetBytes));
  const bitsPerKey = (bytes) => formatShort((8 * bytes) / keys);
  byId('memory-ratio').replaceChildren(...(keys === 0 ? ['Add keys to compare the two.'] : [
    element('b', { className: 'figure' }, `${ratio}× ${filterBytes < most ? 'smaller' : 'larger'}`),
    `${bitsPerKey(filterBytes)} bits a key, against ${bitsPerKey(hashSetBytes)}`,
  ]));
}

