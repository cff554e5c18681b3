// A campaign's sessions and shared artifacts, and the reason for each link between them.

const MAX_GRAPH_ARTIFACTS = 12;
const TIE_KINDS = {
  artifact: "Shared artifact",
  handoff: "Handed on",
  similar: "Similar",
  phrase: "Same wording",
  calls: "Same calls",
};

const tieName = (kind) => (Object.hasOwn(TIE_KINDS, kind) ? TIE_KINDS[kind] : capital(kind));

/** An artifact that is not suspect is stored only as a digest. */
const indicatorName = ({ kind, value, digest }) => value ?? `${kind} #${digest.slice(0, 6)}`;

/** Return the nodes, and one edge for all the ties between two of them. */
function graphOf({ sessions, indicators, ties }) {
  const nodes = new Map();
  const nodeAt = (key, fields) => nodes.get(key) ?? nodes.set(key, { key, edges: [], bulk: 1, ...fields }).get(key);
  for (const member of sessions) nodeAt(`session ${member.session}`, { member, label: member.session });
  const own = ties.filter((tie) => nodes.has(`session ${tie.session}`));
  const sharers = [...Map.groupBy(own.filter((tie) => tie.indicator), (tie) => tie.indicator)].sort((a, b) => b[1].length - a[1].length);
  for (const [digest, [tie]] of sharers.slice(0, MAX_GRAPH_ARTIFACTS)) {
    const known = indicators.find((indicator) => indicator.digest === digest);
    nodeAt(`artifact ${digest}`, { label: known?.value ?? (tie.detail || indicatorName(known ?? { kind: "artifact", digest })), bulk: 4 });
  }
  const edges = new Map();
  for (const tie of own) {
    const a = nodes.get(`session ${tie.session}`);
    const key = tie.indicator ? `artifact ${tie.indicator}` : tie.other_session && `session ${tie.other_session}`;
    const b = key ? nodes.get(key) : nodeAt("campaign", { label: "The campaign's pattern", bulk: 4 });
    if (!b || a === b) continue;
    const pair = JSON.stringify([a.key, b.key].sort());
    if (!edges.has(pair)) {
      edges.set(pair, { a, b, ties: [] });
      for (const end of [a, b]) end.edges.push(edges.get(pair));
    }
    edges.get(pair).ties.push(tie);
  }
  return { nodes: [...nodes.values()], edges: [...edges.values()], hidden: Math.max(0, sharers.length - MAX_GRAPH_ARTIFACTS) };
}

function tieList(ties) {
  const distinct = new Map(ties.map((tie) => [`${tie.kind} ${tie.detail}`, tie]));
  return [...distinct.values()].map((tie) => html("div.tie", html("span.label", tieName(tie.kind)), html("span", evidence(tie.detail))));
}

function linksOf(node) {
  const named = (each) => (each.member ? sessionLink(each.label, "link") : nameText(each.label));
  const rows = node.edges.map(({ a, b, ties }) => html("li", named(a === node ? b : a), html("div", tieList(ties))));
  return [html("h3", named(node), ` has ${counted(rows.length, "link")}`), html("ul.links", rows)];
}

function commonReasons(edges) {
  const reasons = Map.groupBy(edges.flatMap(({ ties }) => ties), (tie) => `${tie.kind} ${tie.kind === "similar" ? "" : tie.detail}`);
  const counts = [...reasons.values()].map((ties) => [new Set(ties.flatMap((tie) => [tie.session, tie.other_session]).filter(Boolean)).size, ties[0]]);
  const rows = counts.sort((a, b) => b[0] - a[0]).slice(0, 5).map(([size, tie]) => html("li", counted(size, "session"), html("div", tieList([tie]))));
  return [html("h3", "The commonest reasons ", html("span.hint", "Choose a session or an artifact to see each of its links.")), html("ul.links.common", rows)];
}

function nodeShape(node, size) {
  if (node.member) return [svg("title", sessionLabel(node.member)), svg("circle.halo", { r: size + 6 }), outcomeMark(outcomeOf(node.member), size)];
  const label = clipped(node.label, 34);
  const half = 3.4 * [...label].length + 10;
  node.x = Math.max(half - 40, Math.min(node.x, CHART_WIDTH - 50 - half));
  return [
    svg("title", node.label),
    svg("rect.artifact", { x: -half, y: -11, width: 2 * half, height: 22, rx: 11 }),
    svg("text.artifact", { y: 4, "text-anchor": "middle" }, label),
  ];
}

/** `memory.chosen` keeps the chosen node while a live campaign is redrawn. */
function graphPanel(finding, memory) {
  const { nodes, edges, hidden } = graphOf(finding);
  if (!edges.length) return null;
  const height = Math.min(440, 110 + 34 * Math.sqrt(nodes.length));
  layOut(nodes, edges, CHART_WIDTH - 90, height - 44);
  const details = html("div.reasons", { "aria-live": "polite" });
  const choose = (key) => {
    const chosen = nodes.find((node) => node.key === key);
    const near = new Set(chosen?.edges.flatMap(({ a, b }) => [a, b]));
    memory.chosen = chosen?.key;
    for (const node of nodes) {
      node.shape.classList.toggle("faded", Boolean(chosen) && node !== chosen && !near.has(node));
      node.shape.setAttribute("aria-pressed", node === chosen);
    }
    for (const edge of edges) edge.shape.classList.toggle("faded", Boolean(chosen) && !chosen.edges.includes(edge));
    fill(details, chosen ? linksOf(chosen) : commonReasons(edges));
  };
  for (const node of nodes) {
    const shape = nodeShape(node, nodes.length > 80 ? 4.5 : 6.5);
    const toggle = () => choose(memory.chosen === node.key ? null : node.key);
    const onkeydown = (event) => ["Enter", " "].includes(event.key) && (event.preventDefault(), toggle());
    const label = node.member ? sessionLabel(node.member) : visible(node.label);
    const attributes = { role: "button", "aria-label": label, "data-key": `node ${node.key}`, onclick: toggle, onkeydown };
    node.shape = svg("g.node", { ...attributes, transform: `translate(${node.x} ${node.y})` }, shape);
  }
  for (const edge of edges) {
    const { a, b, ties } = edge;
    const why = ties.map((tie) => `${tieName(tie.kind)}: ${tie.detail}`).join("\n");
    edge.shape = svg(b.member ? "line.edge.alike" : "line.edge", { x1: a.x, y1: a.y, x2: b.x, y2: b.y }, svg("title", why));
  }
  rove(nodes.map(({ shape }) => shape));
  choose(memory.chosen);
  const frame = { viewBox: `-45 -22 ${CHART_WIDTH} ${height}`, role: "group", "aria-label": "Sessions and the links between them" };
  const drawing = svg("svg.chart.graph", frame, edges.map(({ shape }) => shape), nodes.map(({ shape }) => shape));
  const more = hidden > 0 && html("p.hint", `Not drawn: ${counted(hidden, "less shared artifact")}.`);
  return panel("What links them", outcomeLegend(finding.sessions), html("div.scroller", drawing), more, details);
}
