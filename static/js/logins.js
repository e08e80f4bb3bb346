// A login in another tab outdates this page's CSRF token. The refusal brings the new one, so nothing typed is lost.
import { all, on } from "./dom.js";

on("csrf", ({ token }) => {
  document.body.dataset.csrf = token;
  for (const field of all("[name=csrfmiddlewaretoken]")) field.value = token;
});
