// Draws the bit array, one block for each cache line, and points out one key's bits.

const WORD_BITS = 64;
const LINE_BITS = 512;
const BLOCK_GAP = 12;
const MARKER_RADIUS = 9;
const CANVAS_MARGIN = { x: 10, y: 28 };
const PREFERRED_HEIGHT = 400;

const lineOf = (index) => Math.floor(index / LINE_BITS);

/** Takes the largest cells at which the blocks fit the width and, if any size allows it, the preferred height. */
function arrangeBlocks(bitCount, frameWidth) {
  const lines = Math.ceil(bitCount / LINE_BITS);
  const wordsPerBlock = Math.ceil(Math.min(bitCount, LINE_BITS) / WORD_BITS);
  for (let cell = 14; ; cell--) {
    const block = { width: WORD_BITS * cell, height: wordsPerBlock * cell };
    const fitting = Math.floor((frameWidth - 2 * CANVAS_MARGIN.x + BLOCK_GAP) / (block.width + BLOCK_GAP));
    const columns = Math.max(1, Math.min(lines, fitting));
    const height = Math.ceil(lines / columns) * (block.height + BLOCK_GAP) - BLOCK_GAP;
    if (cell === 2 || (fitting > 0 && height <= PREFERRED_HEIGHT)) {
      return { cell, block, columns, height, width: columns * (block.width + BLOCK_GAP) - BLOCK_GAP };
    }
  }
}

function cornerOf(index, { cell, block, columns }) {
  const line = lineOf(index);
  const word = Math.floor((index % LINE_BITS) / WORD_BITS);
  return {
    x: CANVAS_MARGIN.x + (line % columns) * (block.width + BLOCK_GAP) + (index % WORD_BITS) * cell,
    y: CANVAS_MARGIN.y + Math.floor(line / columns) * (block.height + BLOCK_GAP) + word * cell,
  };
}

/** Puts each pin above its bit's block. Neighbours step aside rather than cover each other or leave the canvas. */
function placePins(indexes, grid) {
  const spacing = 2 * MARKER_RADIUS + 2;
  const marks = indexes.map((index, place) => {
    const { x, y } = cornerOf(index, grid);
    const pin = { x: x + grid.cell / 2, y: cornerOf(lineOf(index) * LINE_BITS, grid).y - MARKER_RADIUS - 7 };
    return { x, y, pin, index, place };
  });
  const pins = marks.map((mark) => mark.pin).sort((a, b) => a.y - b.y || a.x - b.x);
  pins.forEach((pin, i) => {
    if (pins[i - 1]?.y === pin.y) pin.x = Math.max(pin.x, pins[i - 1].x + spacing);
  });
  pins.reverse().forEach((pin, i) => {
    pin.x = Math.min(pin.x, pins[i - 1]?.y === pin.y ? pins[i - 1].x - spacing : CANVAS_MARGIN.x + grid.width);
  });
  return marks;
}

/** A numbered pin above each bit: solid if the bit is set, hollow if it is clear. */
function drawMarkers(pen, bits, indexes, grid, colours) {
  Object.assign(pen, { font: 'bold 11px sans-serif', textAlign: 'center', strokeStyle: colours.tone, lineWidth: 1.5 });
  for (const line of new Set(indexes.map(lineOf))) {
    const { x, y } = cornerOf(line * LINE_BITS, grid);
    pen.strokeRect(x - 3.25, y - 3.25, grid.block.width + 5.5, grid.block.height + 5.5);
  }
  for (const { x, y, pin, index, place } of placePins(indexes, grid)) {
    const [fill, ink] = bits[index] === '1' ? [colours.tone, colours.card] : [colours.card, colours.tone];
    pen.beginPath();
    pen.moveTo(x + grid.cell / 2 - 0.5, y);
    pen.lineTo(pin.x - 0.5, pin.y);
    pen.stroke();
    pen.beginPath();
    pen.rect(x - 1, y - 1, grid.cell + 1, grid.cell + 1);
    pen.moveTo(pin.x + MARKER_RADIUS, pin.y);
    pen.arc(pin.x, pin.y, MARKER_RADIUS, 0, 2 * Math.PI);
    pen.fillStyle = fill;
    pen.fill();
    pen.stroke();
    pen.fillStyle = ink;
    pen.fillText(place + 1, pin.x, pin.y + 4);
  }
}

function drawBits(bits, markedIndexes) {
  const canvas = byId('bits');
  const grid = arrangeBlocks(bits.length, byId('bits-frame').clientWidth);
  const width = grid.width + 2 * CANVAS_MARGIN.x;
  const height = grid.height + CANVAS_MARGIN.y + 6;
  Object.assign(canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
  Object.assign(canvas.style, { width: `${width}px`, height: `${height}px` });
  const pen = canvas.getContext('2d');
  pen.scale(devicePixelRatio, devicePixelRatio);

  const style = getComputedStyle(canvas);
  const colour = (name) => style.getPropertyValue(`--${name}`);
  const side = grid.cell > 2 ? grid.cell - 1 : grid.cell;
  for (const [digit, name] of [['0', 'bit-clear'], ['1', 'bit-set']]) {
    pen.fillStyle = colour(name);
    for (let index = bits.indexOf(digit); index >= 0; index = bits.indexOf(digit, index + 1)) {
      const { x, y } = cornerOf(index, grid);
      pen.fillRect(x, y, side, side);
    }
  }
  drawMarkers(pen, bits, markedIndexes, grid, { tone: colour('tone'), card: colour('card') });
}

