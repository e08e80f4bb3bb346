// The controls for sound.
import { configure, play, settings } from "./sound.js";

const [panel, volume, muted, music] = ["panel", "volume", "muted", "music"].map((name) =>
  document.getElementById(`sound-${name}`),
);

panel.addEventListener("beforetoggle", () => {
  ({ volume: volume.value, muted: muted.checked, music: music.checked } = settings());
});
volume.addEventListener("input", () => configure({ volume: volume.valueAsNumber }));
volume.addEventListener("change", () => play("turn"));
muted.addEventListener("change", () => configure({ muted: muted.checked }));
music.addEventListener("change", () => configure({ music: music.checked }));
