// Every page works without scripts. These have it follow the store and save in place, and name no page or form.
import { sendFormsInPlace } from "./forms.js";
import { followTheStore } from "./live.js";
import { keepThePlace } from "./place.js";
import { ignoreStrayClicks } from "./steady.js";
import { startWidgets } from "./widgets.js";

startWidgets();
if (document.body.dataset.kind === "page") {
  ignoreStrayClicks();
  sendFormsInPlace();
  keepThePlace();
  followTheStore();
}
