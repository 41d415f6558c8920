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

const FIRST_STEPS = [
  'Add a key, such as “apple”. Its text is scrambled, or hashed, to pick a few bits, which are then set.',
  'Look it up, then look up another. If even one of a key\'s bits is clear, it was never added.',
  'Pour keys in, then find a false positive: a key whose bits were all set by others.',
];

function bitRow({ index, supplier }, number, wasAdd, lookUp) {
  const isSet = wasAdd || supplier !== undefined;
  const note = (text) => element('span', { className: 'note' }, text);
  const source = supplier === undefined ? [note(wasAdd ? 'set by this key, just now' : 'is clear')] : [
    note('first set by '),
    element('button', { type: 'button', className: 'key', title: 'Look up this key', onclick: () => lookUp(supplier) },
      element('bdi', {}, supplier)),
  ];
  return element('tr', {},
    element('td', {}, element('span', { className: isSet ? 'marker set' : 'marker' }, number)),
    element('td', {}, 'Bit ', element('span', { className: 'index' }, formatCount(index))),
    element('td', {}, ...source));
}

/** A close-up of one word, since a large array leaves a bit little more than a pixel. */
function wordRow(word, array, ownIndexes) {
  const first = word * WORD_BITS;
  const cells = [...array.slice(first, first + WORD_BITS)].map((digit, place) => svgElement('rect', {
    class: `${digit === '1' ? 'set' : 'clear'} ${ownIndexes.includes(first + place) ? 'own' : ''}`,
    x: place + 0.15, y: 0.15, width: 0.75, height: 1.7,
  }));
  return element('tr', {}, element('th', { colSpan: 3, className: 'note' },
    `Word ${formatCount(word)}, close up`,
    svgElement('svg', { class: 'word', viewBox: `0 0 ${WORD_BITS} 2`, preserveAspectRatio: 'none' }, ...cells)));
}

function showNoAnswer() {
  document.body.style.removeProperty('--tone');
  byId('answer').replaceChildren(element('ol', {}, ...FIRST_STEPS.map((step) => element('li', {}, step))));
  byId('evidence').replaceChildren();
}

function showAnswer({ key, verdict, bits }, array, wasAdd, lookUp) {
  const { words, tone, ofAdd, ofLookup } = VERDICTS[verdict];
  const isNewlyAdded = wasAdd && verdict === 'DEFINITELY_ABSENT';
  const clear = bits.filter((bit) => bit.supplier === undefined).length;
  const indexes = bits.map((bit) => bit.index);
  document.body.style.setProperty('--tone', `var(--${isNewlyAdded ? 'added' : tone})`);
  byId('answer').replaceChildren(
    element('strong', { id: 'verdict', className: 'figure' }, isNewlyAdded ? 'added' : words),
    element('p', {},
      element('bdi', { id: 'answer-key', className: 'key' }, key), (wasAdd ? ofAdd : ofLookup)(clear, bits.length)),
  );
  const rows = bits.flatMap((bit, place) => {
    const startsWord = place === 0 || wordOf(indexes[place - 1]) !== wordOf(bit.index);
    return [...(startsWord ? [wordRow(wordOf(bit.index), array, indexes)] : []), bitRow(bit, place + 1, wasAdd, lookUp)];
  });
  const count = (partOf, noun) => plural(new Set(indexes.map(partOf)).size, noun);
  byId('evidence').replaceChildren(
    element('p', { id: 'touched', className: 'note' },
      `This key has ${plural(bits.length, 'bit')}, in ${count(wordOf, 'word')} of ${count(lineOf, 'cache line')}.`),
    element('table', {}, element('colgroup', {}, element('col'), element('col'), element('col')), element('tbody', {}, ...rows)),
  );
}

