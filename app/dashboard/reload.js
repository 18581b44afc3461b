// The server writes the address, so a reload can overtake a click. As a page is left, this notes what
// its widgets show that the server did not draw. After a reload, it puts that in the address.
{
  const wanted = sessionStorage.getItem("address");
  sessionStorage.removeItem("address");
  const [arrival] = performance.getEntriesByType("navigation");
  const spelt = (search) => String(new URLSearchParams(search));
  if (wanted && arrival.type === "reload" && wanted !== spelt(location.search)) {
    location.replace(`?${wanted}`);
  }

  const shownBy = ({ key, meanings }) => {
    const widget = document.querySelector(`.st-key-${key} :is(input, [data-value])`);
    const shown = widget?.type === "checkbox" ? widget.checked : (widget?.value ?? widget?.dataset.value);
    return meanings ? meanings[shown] : shown?.trim();
  };

  window.onpagehide = () => {
    const address = new URLSearchParams(location.search);
    const edits = {};
    for (const mark of document.querySelectorAll("[data-widget]")) {
      const widget = JSON.parse(mark.dataset.widget);
      const value = shownBy(widget) ?? widget.drawn;
      if (value === widget.drawn) continue;
      for (const name of widget.clears) edits[name] = "";
      edits[widget.name] = value;
    }
    for (const [name, value] of Object.entries(edits)) {
      if (value) address.set(name, value);
      else address.delete(name);
    }
    sessionStorage.setItem("address", address);
  };
}
