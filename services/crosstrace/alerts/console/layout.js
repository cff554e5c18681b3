// Places a graph's nodes. Nothing is random, so a campaign looks the same each time it is opened.

const LAYOUT_ROUNDS = 220;
const SEPARATING_ROUNDS = 40;
const LAYOUT_MARGIN = 30;

/** Give each node, which has a halfWidth and a halfHeight, an x and a y. Links attract, and all nodes repel. */
function layOut(nodes, edges, width, height) {
  nodes.forEach((node, place) => {
    const [radius, angle] = [Math.sqrt(place + 0.5), place * 2.39996];
    Object.assign(node, { x: radius * Math.cos(angle), y: radius * Math.sin(angle) });
  });
  for (let round = 0; round < LAYOUT_ROUNDS; round++) {
    // The pull to the centre is stronger along the box's short side, so that the graph takes its shape.
    for (const node of nodes) Object.assign(node, { dx: -0.1 * node.x, dy: -0.1 * (width / height) * node.y });
    eachPair(nodes, (a, b) => push(a, b, (a.bulk * b.bulk) / ((a.x - b.x) ** 2 + (a.y - b.y) ** 2 + 1e-4)));
    for (const { a, b } of edges) push(a, b, -0.35 * Math.hypot(a.x - b.x, a.y - b.y) / Math.min(a.edges.length, b.edges.length));
    const reach = 0.8 * (1 - round / LAYOUT_ROUNDS) ** 2;
    for (const node of nodes) {
      const scale = Math.min(0.5, reach / (Math.hypot(node.dx, node.dy) || 1));
      node.x += scale * node.dx;
      node.y += scale * node.dy;
    }
  }
  stretch(nodes, "x", width);
  stretch(nodes, "y", height);
  separate(nodes, width, height);
}

/** Move overlapping nodes apart by the shortest way, keeping them within the box. */
function separate(nodes, width, height) {
  const within = (value, half, size) => Math.max(half, Math.min(value, size - half));
  for (let round = 0; round < SEPARATING_ROUNDS; round++) {
    eachPair(nodes, (a, b) => {
      const x = a.halfWidth + b.halfWidth - Math.abs(a.x - b.x);
      const y = a.halfHeight + b.halfHeight - Math.abs(a.y - b.y);
      if (x <= 0 || y <= 0) return;
      const [axis, overlap] = x < y ? ["x", x] : ["y", y];
      const move = (a[axis] < b[axis] ? -overlap : overlap) / (a.halfWidth + b.halfWidth);
      a[axis] += move * b.halfWidth;
      b[axis] -= move * a.halfWidth;
    });
    for (const node of nodes) Object.assign(node, { x: within(node.x, node.halfWidth, width), y: within(node.y, node.halfHeight, height) });
  }
}

function eachPair(nodes, visit) {
  for (let first = 0; first < nodes.length; first++) {
    for (let second = 0; second < first; second++) visit(nodes[first], nodes[second]);
  }
}

function push(a, b, strength) {
  const [x, y] = [strength * (a.x - b.x), strength * (a.y - b.y)];
  a.dx += x;
  a.dy += y;
  b.dx -= x;
  b.dy -= y;
}

function stretch(nodes, axis, size) {
  const values = nodes.map((node) => node[axis]);
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const scale = Math.min((size - 2 * LAYOUT_MARGIN) / (high - low || 1), 130);
  for (const node of nodes) node[axis] = size / 2 + scale * (node[axis] - (low + high) / 2);
}
