// The scripts are joined into one module, in the order that Page.java lists them.

const byId = (id) => document.getElementById(id);

/** Strings among the children become text nodes, so a key is never read as markup. */
function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

const formatCount = (count) => count.toLocaleString('en-US');
const formatShort = (number) => number.toLocaleString('en-US', { maximumSignificantDigits: 3 });
const plural = (count, noun) => `${formatCount(count)} ${noun}${count === 1 ? '' : 's'}`;

function formatRate(rate) {
  return rate > 0 && rate < 1e-6 ? '< 0.0001%' : `${formatShort(100 * rate)}%`;
}

function formatBytes(bytes) {
  if (bytes < 1024) return `${formatCount(bytes)} B`;
  return bytes < 1024 ** 2 ? `${formatShort(bytes / 1024)} KiB` : `${formatShort(bytes / 1024 ** 2)} MiB`;
}

