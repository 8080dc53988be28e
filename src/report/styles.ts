export const STYLES = `
:root {
  color-scheme: light dark;
  --paper: #fff; --text: #1f2329; --muted: #5a616b; --rule: #dfe2e6;
  --green: #26772f; --orange: #b85400; --red: #c4162a; --blue: #1f60c4; --purple: #8f3bb8;
}
@media screen and (prefers-color-scheme: dark) {
  :root {
    --paper: #181b1f; --text: #dcdde6; --muted: #9fa3ad; --rule: #33373e;
    --green: #73bf69; --orange: #ff9830; --red: #ff6b7d; --blue: #6ea6ff; --purple: #c58be0;
  }
}
* { box-sizing: border-box; }
body { margin: 0; background: var(--paper); color: var(--text); font: 15px/1.5 system-ui, sans-serif; }
main { max-width: 1080px; margin: 0 auto; padding: 32px 16px; overflow-wrap: anywhere; }
h1 { margin: 0; font-size: 28px; line-height: 1.2; }
h2 { margin: 36px 0 12px; padding-bottom: 4px; border-bottom: 1px solid var(--rule); font-size: 19px; break-after: avoid; }
p, ul { margin: 8px 0; max-width: 80ch; }
.lead { font-size: 18px; }
.muted, dt, th, figcaption { color: var(--muted); }
.safe { color: var(--green); }
.congested { color: var(--red); }
.warning { color: var(--orange); }
.pair { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(420px, 100%), 1fr)); gap: 0 32px; }
dl { display: grid; grid-template-columns: minmax(0, max-content) minmax(40%, 1fr); align-content: start; gap: 4px 20px; margin: 0; }
dd { margin: 0; }
figure { margin: 12px 0 0; break-inside: avoid; }
figure > svg { display: block; width: 100%; height: auto; overflow: visible; }
.scroll { overflow-x: auto; }
table { width: 100%; border-collapse: collapse; font-size: 14px; font-variant-numeric: tabular-nums; overflow-wrap: normal; }
th, td { padding: 5px 16px 5px 0; text-align: left; vertical-align: top; white-space: nowrap; }
th { font-size: 13px; font-weight: 500; }
tbody tr { border-top: 1px solid var(--rule); break-inside: avoid; }
.study table { table-layout: fixed; min-width: 640px; }
.bar { margin: 2px 0; border-top: 6px solid var(--blue); border-radius: 3px; }
.bar.at-least { border-color: var(--muted); }
.number { text-align: right; }
.prose { min-width: 220px; padding-right: 0; white-space: normal; }
@media print { body { font-size: 12px; } table, th { font-size: 10px; } th, td { padding-right: 8px; } main { padding: 0; } }
`;
