// After a practice move, marks it and the expert's.
import { markMove } from "./marks.js";

const board = document.getElementById("board");
const { played, better, right } = document.getElementById("verdict").dataset;
markMove(board, better, "better");
markMove(board, played, right === undefined ? "played" : "better");
