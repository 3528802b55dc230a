// Notices float over the page, so they are in view wherever it is scrolled, and move nothing.

const GOOD_NEWS_MS = 12_000;
const notices = () => document.getElementById("notices");
const notice = (id) => document.getElementById(id);

function show(id, text) {
  const slot = notice(id).querySelector(".prose");
  if (slot.textContent !== text) slot.textContent = text;
  notice(id).hidden = false;
}

export const sayRefused = (reason) => show("refused", reason);

export const sayStopped = (reason) => show("offline", `This page is no longer updating: ${reason}`);

export const saySignedOut = () => show("signed-out", "Your session has ended, so this page neither saves nor updates. What you typed is kept.");

export function withdraw(...ids) {
  for (const id of ids) if (notice(id)) notice(id).hidden = true;
}

// announce shows what a form did, from the page that follows it, and gives its text.
export function announce(page) {
  const news = page.getElementById("notice");
  if (page !== document) notice("notice")?.remove();
  if (!news) return "";
  notices()?.append(news);
  if (news.matches(".good")) setTimeout(() => news.matches(":hover, :focus-within") || news.remove(), GOOD_NEWS_MS);
  return news.textContent.trim();
}
