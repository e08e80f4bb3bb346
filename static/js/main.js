// Every page works without this. Each module below adds one thing and starts itself.
import "./page.js";

if (document.getElementById("status")) {
  const modules = ["attention", "clock", "drag", "keys", "moves", "sound-panel", "tables"];
  await Promise.all(modules.map((name) => import(`./${name}.js`)));
  (await import("./connection.js")).start();
}
