// The link in a mail takes one click, yet a mail scanner that only fetches it unsubscribes nobody.
document.getElementById("unsubscribe")?.submit();
