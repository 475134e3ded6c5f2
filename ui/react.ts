// React ships no types of its own, so it is imported here once, with them.
// @ts-types="@types/react"
export {
  createElement,
  type ReactNode,
  useEffect,
  useLayoutEffect,
  useReducer,
  useState,
} from "react";
