// Wires the controls to the engine, and shows its state.

const SIZES = [64, 256, 512, 2048, 6144, 12288, 24576, 49152, 98304];
const FIRST_SHAPE = { bits: 12288, hashes: 6, linesPerKey: 1 };
const POUR_STEPS = 20;
const POUR_STEP_MILLIS = 50;

const tab = crypto.randomUUID();
const shapeFields = byId('shape').elements;

/** The measured rate at each number of keys. */
const measurements = new Map();
let state;
let markedIndexes = [];
let lastTask = Promise.resolve();
let waitingTasks = 0;

async function call(action, fields) {
  const response = await fetch('/api', {
    method: 'POST',
    headers: { 'Content-Type': 'application/json' },
    body: JSON.stringify({ action, tab, ...fields }),
  }).catch(() => {
    throw new Error('the simulator has stopped: run bloomline simulate again');
  });
  if (!response.ok) throw new Error((await response.text()).trim());
  return response.json();
}

/** Runs what the person asked for in the order asked, however fast they click. */
function enqueue(task) {
  waitingTasks++;
  document.body.setAttribute('aria-busy', true);
  lastTask = lastTask.then(async () => {
    byId('error').hidden = true;
    try {
      await task();
    } catch ({ message }) {
      Object.assign(byId('error'), { textContent: `${message[0].toUpperCase()}${message.slice(1)}.`, hidden: false });
    }
    document.body.setAttribute('aria-busy', --waitingTasks > 0);
  });
}

function showFigures() {
  const { keys, stats, probes, falsePositives, predictedRate } = state;
  const texts = {
    keys: formatCount(keys),
    'keys-note': `the bits suggest ${formatCount(stats.estimatedKeys)}${stats.setBits === stats.totalBits ? ' or more' : ''}`,
    fill: formatRate(stats.setBits / stats.totalBits),
    'fill-note': `${formatCount(stats.setBits)} of ${formatCount(stats.totalBits)}`,
    measured: formatRate(falsePositives / probes),
    'measured-note': `${formatCount(falsePositives)} of ${formatCount(probes)} absent keys`,
    predicted: formatRate(predictedRate),
    'predicted-note': `${formatRate(stats.falsePositiveRate)} for these very bits`,
  };
  Object.entries(texts).forEach(([id, text]) => (byId(id).textContent = text));
}

function showMemory() {
  const { keys, filterBytes, hashSetBytes } = state;
  const most = Math.max(filterBytes, hashSetBytes);
  for (const [name, bytes] of [['filter', filterBytes], ['set', hashSetBytes]]) {
    byId(`${name}-bytes`).textContent = formatBytes(bytes);
    byId(`${name}-bar`).style.width = `${(100 * bytes) / most}%`;
  }
  const ratio = formatShort(most / Math.min(filterBytes, hashSetBytes));
  const bitsPerKey = (bytes) => formatShort((8 * bytes) / keys);
  byId('memory-ratio').replaceChildren(...(keys === 0 ? ['Add keys to compare the two.'] : [
    element('b', {}, `${ratio}× ${filterBytes < most ? 'smaller' : 'larger'}`),
    `${bitsPerKey(filterBytes)} bits a key, against ${bitsPerKey(hashSetBytes)}`,
  ]));
}

function draw() {
  if (!state) return;
  drawBits(state.bits, markedIndexes);
  drawPlot(state, measurements, byId('log-scale').checked);
}

function show(reply, wasAdd = false) {
  if (reply.state) {
    state = reply.state;
    measurements.set(state.keys, state.falsePositives / state.probes);
    showFigures();
    showMemory();
  }
  // An answer holds only until more keys arrive.
  markedIndexes = reply.answer?.bits.map((bit) => bit.index) ?? [];
  if (reply.answer) showAnswer(reply.answer, wasAdd, (key) => ask('lookup', key));
  else showNoAnswer();
  draw();
}

function ask(action, key) {
  enqueue(async () => show(await call(action, { key }), action === 'add'));
}

async function pour(count) {
  for (let step = 0; step < POUR_STEPS; step++) {
    const pause = new Promise((resolve) => setTimeout(resolve, POUR_STEP_MILLIS));
    show(await call('pour', { count: count / POUR_STEPS }));
    await pause;
  }
}

/** Offers the values in the named list, and returns the one nearest to its last choice. */
function offer(name, values) {
  const select = shapeFields[name];
  const wanted = Number(select.value || FIRST_SHAPE[name]);
  const nearest = values.reduce((best, value) => (Math.abs(value - wanted) < Math.abs(best - wanted) ? value : best));
  select.replaceChildren(...values.map((value) => new Option(formatCount(value), value, false, value === nearest)));
  return nearest;
}

/** Narrows the lists to what the chosen layout can take. */
function chooseShape() {
  const layout = shapeFields.layout.value;
  const multiples = (unit, count) => Array.from({ length: count }, (_, i) => unit * (i + 1));
  byId('lines-field').hidden = layout === 'classic';
  if (layout === 'classic') {
    const hashes = offer('hashes', multiples(1, 16));
    byId('shape-note').textContent = `The textbook filter. A key picks ${plural(hashes, 'bit')} anywhere in the array, `
      + 'and each can cost a cache miss.';
    return { layout, hashes, bits: offer('bits', SIZES) };
  }
  const bits = offer('bits', SIZES.filter((size) => size % LINE_BITS === 0));
  const linesPerKey = offer('linesPerKey', multiples(1, 4).filter((lines) => bits % (lines * LINE_BITS) === 0));
  const hashes = offer('hashes', multiples(2 * linesPerKey, 8).filter((count) => count <= 32));
  byId('shape-note').textContent = `Bloomline's default. A key picks ${plural(linesPerKey, 'cache line')}, two words in `
    + `${linesPerKey === 1 ? 'it' : 'each'}, and ${plural(hashes / linesPerKey / 2, 'bit')} in each word.`;
  return { layout, bits, hashes, linesPerKey };
}

function startEmpty() {
  const chosen = chooseShape();
  enqueue(async () => {
    const reply = await call('create', chosen);
    measurements.clear();
    show(reply);
  });
}

byId('shape').onchange = startEmpty;
byId('empty').onclick = startEmpty;
byId('find').onclick = () => ask('find');
byId('log-scale').onchange = draw;
byId('try').onsubmit = (event) => {
  event.preventDefault();
  ask(event.submitter.value, byId('key').value);
  byId('key').select();
};
for (const button of document.querySelectorAll('[data-pour]')) {
  button.onclick = () => enqueue(() => pour(Number(button.dataset.pour)));
}
addEventListener('resize', draw);
matchMedia('(prefers-color-scheme: dark)').onchange = draw;
startEmpty();
