// Plots the measured rates over the predicted curve.

const PLOT_MARGIN = { left: 56, right: 20, top: 10, bottom: 38 };
const DOT_RADIUS = 3.5;

/** Round numbers from 0 to at most max. */
function ticksTo(max, mostSteps = 6) {
  const power = 10 ** Math.floor(Math.log10(max / mostSteps));
  const step = power * [1, 2, 5, 10].find((factor) => max / (factor * power) <= mostSteps);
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
    share: (rate) => 1 + Math.log10(rate) / decades,
  };
}

/** Leaves out each dot that would overlap a later one, so that many small steps do not merge into a band. */
function spacedOut(dots) {
  const kept = [];
  for (const dot of dots.toReversed()) {
    if (kept.length === 0 || Math.hypot(dot.x - kept[0].x, dot.y - kept[0].y) > 2 * DOT_RADIUS + 1) kept.unshift(dot);
  }
  return kept;
}

/** The measurements are in order of their number of keys. */
function drawPlot({ state, shape }, measurements, isLog) {
  const plot = byId('plot');
  const { left, top } = PLOT_MARGIN;
  const right = plot.clientWidth - PLOT_MARGIN.right;
  const bottom = plot.clientHeight - PLOT_MARGIN.bottom;
  const end = state.curve.at(-1);
  const isClassic = shape.layout === 'CLASSIC';
  const axis = rateAxis(isLog, state.measured.probes, Math.max(end.rate, ...measurements.map(rateOf)));
  const x = (keys) => left + ((right - left) * keys) / end.keys;
  const y = (rate) => bottom - (bottom - top) * axis.share(rate);
  // A log scale has no place for a rate of zero.
  const isDrawable = (point) => Number.isFinite(point.y);
  const label = (text, atX, atY, anchor) => svgElement('text', { x: atX, y: atY, 'text-anchor': anchor }, text);
  const curve = (name, field) => {
    const points = state.curve.map((at) => ({ x: x(at.keys), y: y(at[field]) })).filter(isDrawable);
    return svgElement('polyline', { class: name, points: points.map((point) => `${point.x},${point.y}`).join(' ') });
  };
  const dots = measurements.map((at) => ({ x: x(at.keys), y: y(rateOf(at)), at })).filter(isDrawable);
  const isCurveHigh = axis.share(state.curve.find((at) => at.keys >= state.capacity).rate) > 0.5;
  // An inner svg clips what falls below the axis.
  const area = { x: 0, y: 0, width: plot.clientWidth, height: bottom + 1 };

  plot.replaceChildren(
    ...axis.ticks.flatMap((rate) => [
      svgElement('line', { class: 'grid', x1: left, x2: right, y1: y(rate), y2: y(rate) }),
      label(formatRate(rate), left - 7, y(rate) + 4, 'end'),
    ]),
    ...ticksTo(end.keys, (right - left) / 65).filter(Number.isInteger)
      .map((keys) => label(formatCount(keys), x(keys), bottom + 17, 'middle')),
    label('Keys added', (left + right) / 2, bottom + 34, 'middle'),
    svgElement('line', { class: 'capacity', x1: x(state.capacity), x2: x(state.capacity), y1: top, y2: bottom }),
    label('half the bits set', x(state.capacity) + 5, isCurveHigh ? bottom - 6 : top + 14, 'start'),
    ...spacedOut(dots).map((dot) => svgElement('circle', { class: 'measured', cx: dot.x, cy: dot.y, r: DOT_RADIUS },
      svgElement('title', {}, `${formatRate(rateOf(dot.at))} at ${plural(dot.at.keys, 'key')}`))),
    // The curves come last, so that no dot covers them.
    svgElement('svg', area, ...(isClassic ? [] : [curve('classic', 'classicRate')]), curve('predicted', 'rate')),
  );
  byId('classic-legend').hidden = isClassic;
}
