// A table of plain text whose rows can be picked, with a bar behind one column.

function drawTable(holder, data, onPick) {
  const table = holder.firstChild ?? holder.appendChild(document.createElement("table"))
  const focused = [...table.rows].indexOf(document.activeElement)
  const scrolled = holder.scrollTop
  table.replaceChildren()
  holder.style.maxHeight = `calc(${data.height}px + var(--spare-height, 0px))`
  const align = column => (data.numeric[column] ? "right" : "left")

  const head = table.createTHead().insertRow()
  data.columns.forEach((name, column) => {
    const cell = head.appendChild(document.createElement("th"))
    cell.textContent = name
    cell.style.textAlign = align(column)
  })

  const body = table.createTBody()
  for (const line of data.lines) {
    const row = body.insertRow()
    row.className = line.look
    line.cells.forEach((text, column) => {
      const cell = row.insertCell()
      cell.textContent = text
      cell.style.textAlign = align(column)
      cell.classList.toggle("number", data.numeric[column])
      if (column === data.bar_column) cell.style.setProperty("--bar", `${100 * line.bar}%`)
    })
    if (line.value === null) continue
    row.tabIndex = -1
    row.ariaSelected = line.value === data.picked
    row.onclick = () => {
      for (const other of body.rows) other.ariaSelected = other === row
      onPick({ value: line.value })
    }
    row.onkeydown = event => {
      const next = { ArrowUp: row.previousSibling, ArrowDown: row.nextSibling, Enter: row, " ": row }[event.key]
      if (!next) return
      event.preventDefault()
      next.focus()
      next.click()
    }
  }
  // The table is one stop for the Tab key; the arrows move within it.
  const picked = body.querySelector("[aria-selected=true]")
  ;(picked ?? body.querySelector("[tabindex]"))?.setAttribute("tabindex", 0)
  holder.scrollTop = scrolled
  const top = picked?.offsetTop - scrolled
  if (top < head.offsetHeight || top + picked?.offsetHeight > holder.clientHeight) holder.scrollTop = picked.offsetTop - data.height / 2
  table.rows[focused]?.focus({ preventScroll: true })
}
