//! A panel of bars for each workload, as SVG.

use crate::measure::Measurement;

const PANEL: [f64; 2] = [420.0, 182.0];
const TOP: f64 = 40.0;
const LABEL_WIDTH: f64 = 118.0;
const LONGEST_BAR: f64 = 240.0;
const BAR_PITCH: f64 = 18.0;

pub fn draw(all: &[Measurement]) -> String {
    let panels: Vec<_> = all.chunk_by(|a, b| a.workload == b.workload).collect();
    let rows = panels.len().div_ceil(2);
    let (width, height) = (2.0 * PANEL[0], TOP + rows as f64 * PANEL[1]);
    let place = |n: usize| ((n / rows) as f64 * PANEL[0], TOP + (n % rows) as f64 * PANEL[1]);
    let panels: String = panels.iter().enumerate().map(|(n, bars)| panel(place(n), bars)).collect();
    format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" font-family="sans-serif" font-size="12" fill="#24292f">
<rect width="100%" height="100%" fill="#fff"/>
<text x="16" y="24" font-size="15">Nanoseconds a character on one thread. Shorter is faster; each panel has its own scale.</text>
{panels}</svg>
"##
    )
}

fn panel((x, y): (f64, f64), bars: &[Measurement]) -> String {
    let slowest = bars.iter().map(|bar| bar.ns_per_character).fold(0.0, f64::max);
    let bar = |(n, bar): (usize, &Measurement)| {
        let (top, time) = (26.0 + n as f64 * BAR_PITCH, bar.ns_per_character);
        let length = time / slowest * LONGEST_BAR;
        let colour = match &*bar.contender {
            "fracas" => "#c2410c",
            name if name.starts_with("fracas") => "#f0a57c",
            _ => "#94a3b8",
        };
        let (name, baseline, decimals) = (&bar.contender, top + 11.0, usize::from(time < 100.0));
        format!(
            r#"<text x="{}" y="{baseline}" text-anchor="end">{name}</text><rect x="{LABEL_WIDTH}" y="{top}" width="{length:.1}" height="14" fill="{colour}"/><text x="{:.1}" y="{baseline}">{time:.decimals$}</text>
"#,
            LABEL_WIDTH - 6.0,
            LABEL_WIDTH + length + 5.0,
        )
    };
    let Measurement { workload, characters, .. } = bars[0];
    let bars: String = bars.iter().enumerate().map(bar).collect();
    format!(
        r#"<g transform="translate({x} {y})"><text x="16" y="16" font-weight="bold">{workload}, {characters} characters</text>
{bars}</g>
"#
    )
}
