<!-- A shape fills a square of 100. It inherits its fill and outline, and its trim is the current colour. -->
<g id="kwet-plinth"><path d="M25 90v-5q0-6 7-6h36q7 0 7 6v5z"/><path d="M31 85h38" stroke="currentColor" stroke-width="2"/></g>

<g id="kwet-mingyi">
<path d="M34 74Q16 66 15 38q8 15 21 19zM66 74q18-8 19-36q-8 15-21 19z"/>
<path d="M50 5l4 19q6 4 5 11q7 4 5 12q8 5 5 15l-2 18H33l-2-18q-3-10 5-15q-2-8 5-12q-1-7 5-11z"/>
<path d="M46 26h8M43 36h14M38 48h24M35 62q15-6 30 0" fill="none" stroke="currentColor" stroke-width="2.5"/>
<path d="M50 64l5 6l-5 6l-5-6z" fill="currentColor" stroke="none"/><use href="#kwet-plinth"/></g>
<g id="kwet-sitke">
<path d="M44 68h12l3 12H41z"/>
<g fill="currentColor"><path d="M20 14q9 2 14 9l42 47l-5 5l-43-46q-7-6-8-15z"/><path d="M80 14q-9 2-14 9L24 70l5 5l43-46q7-6 8-15z"/></g>
<circle cx="50" cy="50" r="20"/><circle cx="50" cy="50" r="13" fill="none" stroke="currentColor" stroke-width="2"/>
<circle cx="50" cy="50" r="5" fill="currentColor" stroke="none"/><use href="#kwet-plinth"/></g>
<g id="kwet-sin">
<path d="M83 44q7 6 6 19" fill="none"/>
<path d="M35 80V61q-7 0-11-5q-2 8 0 15q1 4-3 6q-6 2-8-5q-4-13-2-29q2-20 19-21q10 0 16 7q10-4 20-3q18 2 18 24q0 10-3 17v13H69V66q-10 3-22 0v14z"/>
<path d="M55 28h17v19l-8.5 5l-8.5-5z" fill="currentColor" stroke-width="2"/>
<path d="M27 52q-8 6-21 3q7 9 23 3z" fill="#fffaf0" stroke-width="2"/>
<path d="M35 31q13-2 12 11q-1 12-10 12q-4-5-4-10" fill="none" stroke="currentColor" stroke-width="2.5"/>
<circle cx="23" cy="40" r="2.5" fill="currentColor" stroke="none"/>
<path d="M20 90v-5q0-6 7-6h52q7 0 7 6v5z"/><path d="M26 85h54" stroke="currentColor" stroke-width="2"/></g>
<g id="kwet-horse">
<path d="M30 80q0-13 9-21q7-6 8-13q-5 5-13 6l-7 7q-4 3-8 0q-6-4-3-10l14-22q3-5 8-7l1-11l10 9q30 5 26 62z"/>
<path d="M53 26q16 11 15 46" fill="none" stroke="currentColor" stroke-width="3"/>
<circle cx="37" cy="33" r="2.8" fill="currentColor" stroke="none"/><use href="#kwet-plinth"/></g>
<g id="kwet-myin"><use href="#kwet-horse"/>
<path d="M24 42l8 7M28 45l19-5M39 64q9 8 23 5" fill="none" stroke="currentColor" stroke-width="2.5"/></g>
<g id="kwet-yattah">
<path d="M30 36h40v22H30z"/><path d="M44 56V46q6-7 12 0v10z" fill="currentColor" stroke="none"/>
<path d="M20 30q13 1 19-8h22q6 9 19 8q-1 8-8 8H28q-7 0-8-8z"/><path d="M32 17q11 0 18-10q7 10 18 10q-1 7-7 7H39q-6 0-7-7z"/>
<path d="M11 48q4 8 14 8h50q10 0 14-8q1 23-18 23H29q-19 0-18-23z"/>
<circle cx="50" cy="72" r="19"/>
<g fill="none" stroke="currentColor" stroke-width="2.2"><circle cx="50" cy="72" r="13"/><path d="M50 59v26M37 72h26M41 63l18 18M59 63L41 81"/></g></g>
<g id="kwet-ne">
<path d="M43 70h14l4 11H39z"/><path d="M50 30q3 9 10 15q7 6 7 14q0 14-17 14T33 59q0-8 7-14q7-6 10-15z"/>
<path d="M50 51q-7 8 0 16q7-8 0-16z" fill="currentColor" stroke="none"/><path d="M31 90v-4q0-6 7-6h24q7 0 7 6v4z"/></g>

<g id="kwet-king">
<path d="M46.5 7h7v7h7v7h-7v14h-7V21h-7v-7h7z"/>
<path d="M32 80l-2-11Q14 56 17 44q4-13 19-10q4 1 7 3q7-10 14 0q3-2 7-3q15-3 19 10q3 12-13 25l-2 11z"/>
<path d="M50 41v21M35 70q15-5 30 0" fill="none" stroke="currentColor" stroke-width="2.5"/><use href="#kwet-plinth"/></g>
<g id="kwet-queen">
<path d="M31 80l-2-12l-13-36l17 20l-1-31l13 27l5-32l5 32l13-27l-1 31l17-20l-13 36l-2 12z"/>
<circle cx="15" cy="29" r="5"/><circle cx="31.5" cy="18" r="5"/><circle cx="50" cy="13" r="5"/><circle cx="68.5" cy="18" r="5"/><circle cx="85" cy="29" r="5"/>
<path d="M35 69q15-5 30 0" fill="none" stroke="currentColor" stroke-width="2.5"/><use href="#kwet-plinth"/></g>
<g id="kwet-rook">
<path d="M31 80l4-40l-7-7V16h11v8h6v-8h10v8h6v-8h11v17l-7 7l4 40z"/>
<path d="M39 40h22M37 71h26" stroke="currentColor" stroke-width="2.5"/><use href="#kwet-plinth"/></g>
<g id="kwet-bishop">
<path d="M41 68h18l5 13H36z"/><path d="M50 19q19 14 19 31q0 9-7 14H38q-7-5-7-14q0-17 19-31z"/><circle cx="50" cy="14" r="5.5"/>
<rect x="33" y="63" width="34" height="7" rx="3.5"/><path d="M57 35l-8 14" stroke="currentColor" stroke-width="3.5"/><use href="#kwet-plinth"/></g>
<g id="kwet-pawn">
<path d="M43 52h14q0 17 8 29H35q8-12 8-29z"/><circle cx="50" cy="35" r="12"/><rect x="36" y="46" width="28" height="7" rx="3.5"/>
<path d="M29 90v-4q0-6 7-6h28q7 0 7 6v4z"/></g>

<g id="kwet-counter"><path d="M13 46v9a37 30 0 0 0 74 0v-9z"/><ellipse cx="50" cy="46" rx="37" ry="30"/></g>
<g id="kwet-stripes" fill="currentColor" stroke="none"><path d="M19 40l14 3l-15 3zM20 53l14-3l-11 9zM81 40l-14 3l15 3zM80 53l-14-3l11 9z"/></g>
<g id="kwet-tiger"><use href="#kwet-counter"/><use href="#kwet-stripes"/>
<path d="M38 25l12-3l12 3l-12 2zM41 32l9-3l9 3l-9 2zM35 37q8-1 11 7q-9 1-11-7zM65 37q-8-1-11 7q9 1 11-7zM44 51h12l-6 7z" fill="currentColor" stroke="none"/>
<path d="M39 61q7 6 11-3q4 9 11 3" fill="none" stroke="currentColor" stroke-width="2.5"/></g>
<g id="kwet-two-tigers"><use href="#kwet-counter" y="9"/><use href="#kwet-counter" y="-8"/><use href="#kwet-stripes" y="-8"/>
<path d="M37 51l-4-23l10 9l7-16l7 16l10-9l-4 23z" fill="#ffd45e" stroke="none"/></g>
