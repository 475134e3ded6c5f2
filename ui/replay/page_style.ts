export const STYLE = `
:root { --police: #2b7fff; --thief: #ee4453; --scent: #19b8b0; --belief: #ffb020; --better: #2fbf62; }
header { display: flex; flex-wrap: wrap; align-items: baseline; justify-content: space-between; gap: 12px; }
nav { display: flex; gap: 8px; margin: 14px 0; overflow-x: auto; }
nav button { flex: 1 0 auto; max-width: 220px; text-align: left; white-space: nowrap; }
nav button span { display: block; font-size: 13px; }
nav button[aria-current="true"] { box-shadow: inset 0 -3px var(--accent); }
main { display: grid; grid-template-columns: minmax(0, min(56%, max(500px, 100vh - 340px))) minmax(0, 1fr); gap: 18px; align-items: start; }
@media (max-width: 760px) { main { grid-template-columns: minmax(0, 1fr); } }
section { display: grid; grid-template-columns: minmax(0, 1fr); gap: 10px; }
p { margin: 6px 0; }

#board { width: 100%; border-radius: 12px; background: var(--card); }
#board text { text-anchor: middle; dominant-baseline: central; font-weight: 700; }
#board .square { fill: light-dark(#f4f2ec, #252831); }
#board .square.dark { fill: light-dark(#e6e2d8, #2d313c); }
#board .ruler { fill: var(--muted); font-size: 24px; font-weight: 400; }
#board .scent { fill: var(--scent); }
#board .belief { fill: var(--belief); }
#board .chance { fill: var(--text); font-size: 17px; }
#board .barrier { fill: light-dark(#4a4f5c, #aab0bf); }
#board .mortar { stroke: var(--card); stroke-width: 3; opacity: .55; }
#board .trail { fill: none; stroke-width: 6; stroke-linecap: round; stroke-linejoin: round; opacity: .45; }
#board .trail.police { stroke: var(--police); }
#board .trail.thief { stroke: var(--thief); }
#board .better { fill: none; stroke: var(--better); stroke-width: 9; stroke-linecap: round; stroke-linejoin: round; }
#board .better.barrier { stroke-dasharray: 4 16; }
#board .piece { transition: transform .18s ease-out; }
#board .piece circle { stroke: #fff; stroke-width: 4; }
#board .piece.police circle { fill: var(--police); }
#board .piece.thief circle { fill: var(--thief); }
#board .piece text { fill: #fff; font-size: 32px; }
@media (prefers-reduced-motion) { #board .piece { transition: none; } }

#graph { width: 100%; height: 54px; border-radius: 8px; background: var(--card); cursor: pointer; }
#graph polygon { fill: var(--police); opacity: .4; }
#graph line { stroke: currentColor; stroke-width: 2; vector-effect: non-scaling-stroke; }
#scrub { width: 100%; margin: 0; accent-color: var(--accent); }
.controls { display: flex; flex-wrap: wrap; align-items: center; gap: 6px; }
#play { min-width: 64px; }
#marked { margin-right: auto; }
label.scent { accent-color: var(--scent); }
label.belief { accent-color: var(--belief); }
.keys { margin: 0; font-size: 13px; }

#step { min-height: 232px; }
#step.failed { border-color: var(--bad); }
#headline { font-size: 18px; }
strong.police, b.police { color: var(--police); }
strong.thief, b.thief { color: var(--thief); }
#hint { font-style: italic; unicode-bidi: isolate; }
#hint:empty { display: none; }
#remark { font-weight: 600; }
dl { display: grid; grid-template-columns: auto 1fr; gap: 0 14px; margin: 6px 0; }
dt { color: var(--muted); }
dd { margin: 0; }
summary { cursor: pointer; color: var(--muted); }
pre { margin: 6px 0 0; white-space: pre-wrap; color: var(--muted); }
#moves { position: relative; display: grid; grid-template-columns: 3em 1fr 1fr; align-content: start; align-items: center; height: 232px; overflow-y: auto; }
#moves { padding-top: 0; }
#moves h2 { position: sticky; top: 0; align-self: stretch; margin: 0; padding: 10px 8px 4px; background: var(--card); }
#moves button { padding: 2px 8px; border: 0; text-align: left; font-variant-numeric: tabular-nums; }
#moves button:hover { background: var(--line); }
#moves button[aria-current="true"] { background: var(--accent); color: var(--card); }
#notes { margin: 6px 0 0; padding-left: 18px; font-size: 13px; }
`;
