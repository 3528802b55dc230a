// Requests to the dashboard, each with the session's key.

const REFRESH_PATIENCE_MS = 15_000;

// An answer's kind is that of its page ("page", "question", "problem" or "sign-in"), or "done" for a form that
// has acted, or "silence" when the dashboard did not answer.
async function request(address, options) {
  try {
    const response = await fetch(address, { ...options, headers: { ...options.headers, "Relaybay-Key": localStorage.sessionKey } });
    if (response.status === 204) return { kind: "done", next: new URL(response.headers.get("Location"), location) };
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    const reason = (page.querySelector("main [role=alert]") ?? page.body).textContent;
    return { kind: page.body.dataset.kind ?? "problem", status: response.status, page, reason };
  } catch {
    return { kind: "silence" };
  }
}

export const post = (address, fields) => request(address, { method: "POST", body: new URLSearchParams(fields) });

export const load = (address) => request(address, {});

// Unlike a load, a refresh leaves a waiting notice to the tab whose form it is about.
export const refresh = () =>
  request(location, { headers: { "Relaybay-Refresh": "1" }, signal: AbortSignal.timeout(REFRESH_PATIENCE_MS) });

export function withKey(address) {
  const keyed = new URL(address);
  keyed.searchParams.set("key", localStorage.sessionKey);
  return keyed;
}
