import { perform } from "./tasks.ts";

const scope = self as unknown as Worker;

scope.onmessage = ({ data }) => scope.postMessage(perform(data.task, data.inputs));
