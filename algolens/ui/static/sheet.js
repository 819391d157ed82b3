// Text with formulas around a table: see sheet.py.

const ATTRIBUTES = { className: "class", ariaHidden: "aria-hidden" }

// rehype-katex reads and writes a tree of plain objects.
function typeset(value, katex) {
  const formula = { type: "element", tagName: "span", properties: { className: ["math-inline"] }, children: [{ type: "text", value }] }
  const tree = { type: "root", children: [formula] }
  katex()(tree, { message() {} })
  return built(tree.children[0], document.documentElement.namespaceURI)
}

function built({ type, value, tagName, properties, children }, namespace) {
  if (type === "text") return value
  const element = document.createElementNS(properties.xmlns ?? namespace, tagName)
  for (const [name, words] of Object.entries(properties)) element.setAttribute(ATTRIBUTES[name] ?? name, [words].flat().join(" "))
  element.append(...children.map(child => built(child, element.namespaceURI)))
  return element
}

function write(part, html, katex) {
  if (part.html === html) return
  part.innerHTML = part.html = html
  for (const formula of part.querySelectorAll(".math")) formula.replaceWith(typeset(formula.textContent, katex))
}

async function draw(holder) {
  // Relative, so that it is found under any sub-path.
  const { default: katex } = await import(new URL(holder.component.data.katex, location))
  const { above, table, below, serial } = holder.component.data
  if (holder.dataset.drawn === String(serial)) return
  const [first, middle, last] = holder.children
  write(first, above, katex)
  write(last, below, katex)
  middle.hidden = !table
  if (table) drawTable(middle, table, event => report(holder, event))
  holder.dataset.drawn = serial
}

export default function (component) {
  const holder = holderOf(component, "algolens-sheet", fresh => {
    fresh.innerHTML = '<div class="algolens-text"></div><div class="algolens-listing"></div><div class="algolens-text"></div>'
  })
  hearAhead(holder, () => draw(holder))
  draw(holder)
}
