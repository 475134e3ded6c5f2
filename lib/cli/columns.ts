export { textTable } from "../platform/text.ts";
