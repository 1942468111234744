// Paper is white and cannot be unfolded. Solutions are opened for it by sphinx-togglebutton.
addEventListener("beforeprint", () => {
  const settings = document.documentElement.dataset;
  const theme = settings.theme;
  const results = document.querySelectorAll("details.hide.below-input:not([open])");
  settings.theme = "light";
  results.forEach((fold) => (fold.open = true));

  const restore = () => {
    settings.theme = theme;
    results.forEach((fold) => (fold.open = false));
  };
  addEventListener("afterprint", restore, { once: true });
});
