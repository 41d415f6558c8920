// Plots the measured rates over the predicted curve.

const PLOT_MARGIN = { left: 52, right: 16, top: 10, bottom: 38 };

function shape(tag, attributes, ...children) {
  const node = document.createElementNS('http://www.w3.org/2000/svg', tag);
  Object.entries(attributes).forEach(([name, value]) => node.setAttribute(name, value));
  node.append(...children);
  return node;
}

/** Round numbers from 0 to at most max. */
function ticksTo(max) {
  const power = 10 ** Math.floor(Math.log10(max / 6));
  const step = power * [1, 2, 5, 10].find((factor) => max / (factor * power) <= 6);
  return Array.from({ length: Math.floor(max / step) + 1 }, (_, i) => i * step);
}

/** The log axis ends at one hit among the probes, which is the lowest rate that can be measured. */
function rateAxis(isLog, probes, highestRate) {
  if (!isLog) {
    const max = Math.min(1, 1.05 * highestRate);
    return { ticks: ticksTo(max), share: (rate) => rate / max };
  }
  const decades = Math.round(Math.log10(probes));
  return {
    ticks: Array.from({ length: decades + 1 }, (_, i) => 10 ** -i),
    share: (rate) => Math.max(-1, 1 + Math.log10(rate) / decades),
  };
}

function drawPlot(state, measurements, isLog) {
  const plot = byId('plot');
  const { left, top } = PLOT_MARGIN;
  const right = plot.clientWidth - PLOT_MARGIN.right;
  const bottom = plot.clientHeight - PLOT_MARGIN.bottom;
  const end = state.curve.at(-1);
  const axis = rateAxis(isLog, state.probes, Math.max(end.rate, ...measurements.values()));
  const x = (keys) => left + ((right - left) * keys) / end.keys;
  const y = (rate) => bottom - (bottom - top) * axis.share(rate);
  const label = (text, atX, atY, anchor) => shape('text', { x: atX, y: atY, 'text-anchor': anchor }, text);
  const curve = (name, field) =>
    shape('polyline', { class: name, points: state.curve.map((at) => `${x(at.keys)},${y(at[field])}`).join(' ') });
  const dot = ([keys, rate]) =>
    shape('circle', { class: 'measured', cx: x(keys), cy: y(rate), r: 3.25 },
      shape('title', {}, `${formatRate(rate)} at ${plural(keys, 'key')}`));
  // An inner svg clips what falls below the axis.
  const area = { x: left, y: 0, width: right - left, height: bottom, viewBox: `${left} 0 ${right - left} ${bottom}` };

  plot.replaceChildren(
    ...axis.ticks.flatMap((rate) => [
      shape('line', { class: 'grid', x1: left, x2: right, y1: y(rate), y2: y(rate) }),
      label(formatRate(rate), left - 7, y(rate) + 4, 'end'),
    ]),
    ...ticksTo(end.keys).filter(Number.isInteger).map((keys) => label(formatCount(keys), x(keys), bottom + 17, 'middle')),
    label('Keys added', (left + right) / 2, bottom + 34, 'middle'),
    shape('line', { class: 'capacity', x1: x(state.capacity), x2: x(state.capacity), y1: top, y2: bottom }),
    label('half the bits set', x(state.capacity) + 5, top + 14, 'start'),
    shape('svg', area, ...(state.classic ? [] : [curve('classic', 'classicRate')]), curve('predicted', 'rate')),
    ...[...measurements].filter(([, rate]) => rate > 0 || !isLog).map(dot),
  );
  byId('classic-legend').hidden = state.classic;
}

