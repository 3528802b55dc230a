// Runs before anything is painted: it sets the theme, and moves the session's key between the address and localStorage.
// Unlike a cookie, localStorage is not shared with other ports. See gate/key.go.
"use strict";
{
  const root = document.documentElement;
  root.classList.add("scripted");
  if (localStorage.theme) root.dataset.theme = localStorage.theme;
  if (root.dataset.key) localStorage.sessionKey = root.dataset.key;

  const address = new URL(location);
  if (address.searchParams.has("key")) {
    address.searchParams.delete("key");
    history.replaceState(null, "", address);
  } else if ("needsKey" in root.dataset && localStorage.sessionKey) {
    // The next load no longer knows whether the person came by Back or a reload.
    sessionStorage.arrival = performance.getEntriesByType("navigation")[0]?.type;
    address.searchParams.set("key", localStorage.sessionKey);
    root.hidden = true;
    location.replace(address);
  }
}
