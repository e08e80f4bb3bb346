// The controls for sound and notifications.
import { alerts } from "./attention.js";
import { configure, play, settings } from "./sound.js";

const [panel, volume, muted, music, notifications, note] = [
  "sound-panel", "sound-volume", "sound-muted", "sound-music", "alerts", "alerts-note",
].map((id) => document.getElementById(id));

function show() {
  ({ volume: volume.value, muted: muted.checked, music: music.checked } = settings());
  const permission = isSecureContext && window.Notification?.permission;
  notifications.checked = alerts.get() && permission === "granted";
  notifications.disabled = !permission || permission === "denied";
  note.textContent = "";
  if (permission === "denied") note.textContent = "Your browser blocks notifications from this site.";
  if (!permission) note.textContent = "Notifications need an https address and, on an iPhone, the site on your home screen.";
}

panel.addEventListener("beforetoggle", show);
volume.addEventListener("input", () => configure({ volume: volume.value }));
volume.addEventListener("change", () => play("turn"));
muted.addEventListener("change", () => configure({ muted: muted.checked }));
music.addEventListener("change", () => configure({ music: music.checked }));
notifications.addEventListener("change", async () => {
  alerts.set(notifications.checked && (await Notification.requestPermission()) === "granted");
  show();
});
