// Puts the engine's answer about one key into words.

const VERDICTS = {
  DEFINITELY_ABSENT: {
    words: 'definitely absent',
    tone: 'absent',
    ofLookup: (clear, all) => ` has ${clear} of its ${plural(all, 'bit')} clear, so it cannot have been added.`,
    ofAdd: (clear, all) => ` was definitely absent. Adding it set ${clear} of its ${plural(all, 'bit')}.`,
  },
  PRESENT: {
    words: 'present',
    tone: 'present',
    ofLookup: () => ' has all of its bits set, and it really was added.',
    ofAdd: () => ' had been added before, so nothing changed.',
  },
  FALSE_POSITIVE: {
    words: 'false positive',
    tone: 'false-positive',
    ofLookup: () => ' was never added, but other keys have set every one of its bits.',
    ofAdd: () => ' is new, but the filter took it for a repeat: other keys had set all of its bits. It now counts as added.',
  },
};

function bitRow({ index, supplier }, place, wasAdd, lookUp) {
  const isSet = wasAdd || supplier !== undefined;
  const source = supplier === undefined
    ? element('span', { className: 'note' }, wasAdd ? 'this key, just now' : 'no key: it is clear')
    : element('button', { type: 'button', className: 'key', title: 'Look up this key', onclick: () => lookUp(supplier) },
      element('bdi', {}, supplier));
  const marker = element('span', { className: isSet ? 'marker set' : 'marker' }, place + 1);
  return element('tr', {}, ...[marker, formatCount(index), source].map((cell) => element('td', {}, cell)));
}

function showNoAnswer() {
  byId('touched').textContent = 'Add or look up a key to see its bits.';
  byId('answer').replaceChildren(element('p', { className: 'note' },
    'Adding a key sets a few bits, chosen by its hash. A lookup checks the same bits. If one is clear, the key is '
    + 'definitely absent. If all are set, either it is present or other keys set them: a false positive.'));
}

function showAnswer({ key, verdict, bits }, wasAdd, lookUp) {
  const { words, tone, ofAdd, ofLookup } = VERDICTS[verdict];
  const isNewlyAdded = wasAdd && verdict === 'DEFINITELY_ABSENT';
  const clear = bits.filter((bit) => bit.supplier === undefined).length;
  const lines = new Set(bits.map((bit) => lineOf(bit.index))).size;
  document.body.style.setProperty('--tone', `var(--${isNewlyAdded ? 'added' : tone})`);
  byId('touched').textContent = `This key touches ${plural(bits.length, 'bit')} in ${plural(lines, 'cache line')}.`;
  byId('answer').replaceChildren(
    element('strong', { id: 'verdict' }, isNewlyAdded ? 'added' : words),
    element('p', {},
      element('bdi', { id: 'answer-key', className: 'key' }, key), (wasAdd ? ofAdd : ofLookup)(clear, bits.length)),
    element('div', { className: 'rows' }, element('table', {},
      element('thead', {}, element('tr', {}, ...['Pin', 'Bit', 'First set by'].map((name) => element('th', {}, name)))),
      element('tbody', {}, ...bits.map((bit, place) => bitRow(bit, place, wasAdd, lookUp))))),
  );
}

