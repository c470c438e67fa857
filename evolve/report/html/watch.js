// Reloads the page when `evolve report --watch` has written a newer one. A page opened from disk may not fetch a file,
// but it may load a script, so the watcher keeps the latest version's name in one beside the page.
(() => {
  const { pollScript, version } = document.currentScript.dataset;
  const inputs = [...document.querySelectorAll("#filter, #frame")];

  function poll() {
    const script = Object.assign(document.createElement("script"), { src: `${pollScript}?${Date.now()}` });
    const heard = (latest) => {
      script.remove();
      // A reload that brought nothing new is not tried again: this page may be a copy that nobody watches.
      const news = `${version} ${latest}`;
      if (latest !== version && history.state?.news !== news) {
        // Chromium sometimes hands a page from disk an empty sessionStorage, so this goes in the history.
        history.replaceState({ news, inputs: inputs.map(({ id, value }) => [id, value]) }, "");
        location.reload();
      } else if (latest) {
        setTimeout(poll, 1000);
      }
    };
    script.onload = () => heard(window.latestVersion);
    script.onerror = () => heard(null); // The watcher has written its last page.
    document.head.append(script);
  }

  for (const [id, value] of history.state?.inputs ?? []) {
    Object.assign(document.getElementById(id) ?? {}, { value }).dispatchEvent?.(new Event("input"));
  }
  poll();
})();
