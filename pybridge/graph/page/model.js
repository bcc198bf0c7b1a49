// The graph. Nodes are listed in reading order, and `uses` points to places in that list.

const data = JSON.parse(document.getElementById("data").textContent);
const nodes = data.nodes;
const results = data.results.map((place) => nodes[place]);
const byName = new Map(nodes.map((node) => [node.id, node]));

nodes.forEach((node, place) => Object.assign(node, { place, users: [] }));
for (const node of nodes) {
  node.uses = node.uses.map((place) => nodes[place]);
  for (const used of node.uses) used.users.push(node);
}

const inOrder = (some) => [...some].sort((a, b) => a.place - b.place);
const nameOf = (node) => (node.title && results.includes(node) ? node.title : node.label);

/** Everything that a node rests on, directly or not. */
function below(node) {
  if (!node.below) {
    node.below = new Set(node.uses);
    for (const used of node.below) for (const further of used.uses) node.below.add(further);
    node.below.delete(node);
  }
  return node.below;
}

/** What a node rests on, with the main steps first: those with a title, then those that rest on the most. */
function mainSteps(node) {
  return inOrder(below(node)).sort((a, b) => !a.title - !b.title || below(b).size - below(a).size);
}

/** The pairs [used, user] among some nodes, but for those that other pairs imply. */
function essentialEdges(shown) {
  return shown.flatMap((user) => {
    const under = shown.filter((used) => used.place < user.place && below(user).has(used));
    return under.filter((used) => !under.some((step) => below(step).has(used))).map((used) => [used, user]);
  });
}

/** The nodes that mention every word of a query: titles and names before statements. */
function search(query) {
  const phrase = query.trim().toLowerCase();
  const words = phrase.split(/\s+/);
  const mentions = (text) => words.every((word) => text.toLowerCase().includes(word));
  const rank = (node) => {
    const names = [node.title ?? "", node.id, node.label, node.id.split(".").pop()];
    const tests = [
      names.some((name) => name.toLowerCase() === phrase),
      mentions(names.join(" ")),
      mentions(`${node.id} ${node.doc}`),
      mentions(`${node.id} ${node.doc} ${node.statement} ${node.file}`),
    ];
    return tests.indexOf(true);
  };
  return nodes
    .map((node) => ({ node, rank: rank(node), minor: !results.includes(node) }))
    .filter((match) => match.rank >= 0)
    .sort((a, b) => a.rank - b.rank || a.minor - b.minor)
    .map((match) => match.node);
}
