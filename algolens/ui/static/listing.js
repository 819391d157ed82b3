export default function (component) {
  const holder = holderOf(component, "algolens-listing", () => {})
  drawTable(holder, component.data, event => report(holder, event))
}
