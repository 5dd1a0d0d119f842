// Starts the page that has no server behind it.
import { start } from "./main.js";

start(null);
