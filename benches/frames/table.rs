//! The results, as a Markdown table and as a chart.

/// One scene's milliseconds for a frame.
pub struct Row {
    pub name: &'static str,
    pub ours: f64,
    /// Ours with nothing wider than AVX2.
    pub avx2: f64,
    /// The faster llvmpipe's.
    pub llvmpipe: f64,
    pub peers: Vec<f64>,
}

impl Row {
    fn ratio(&self) -> f64 {
        self.llvmpipe / self.ours
    }
}

/// Prints each row as it comes.
pub struct Table {
    peers: Vec<String>,
    rows: Vec<Row>,
}

impl Table {
    pub fn start(peers: Vec<String>) -> Self {
        let names: String = peers.iter().map(|name| format!(" {name} |")).collect();
        println!("| Scene | Ours |{names} Ratio | Ratio with AVX2 only |");
        println!("|---|{}", "---:|".repeat(peers.len() + 3));
        Self { peers, rows: Vec::new() }
    }

    pub fn add(&mut self, row: Row) {
        let peers: String = row.peers.iter().map(|time| format!(" {time:.2} |")).collect();
        let Row { name, ours, .. } = row;
        println!(
            "| {name} | {ours:.2} |{peers} {:.1}x | {:.1}x |",
            row.ratio(),
            row.llvmpipe / row.avx2
        );
        self.rows.push(row);
    }

    pub fn finish(&self) {
        println!();
        self.summarize("the faster llvmpipe", Row::ratio);
        self.summarize("it with AVX2 only", |row| row.llvmpipe / row.avx2);
        for (index, name) in self.peers.iter().enumerate() {
            self.summarize(name, |row| row.peers[index] / row.ours);
        }
    }

    fn summarize(&self, against: &str, ratio: impl Fn(&Row) -> f64) {
        let ratios = self.rows.iter().map(&ratio);
        let lowest = self.rows.iter().map(&ratio).fold(f64::INFINITY, f64::min);
        #[expect(clippy::disallowed_methods, reason = "a statistic, which reaches no pixel")]
        let mean = ratios.product::<f64>().powf(1.0 / self.rows.len() as f64);
        println!("Against {against}: geometric mean {mean:.1}x, lowest {lowest:.1}x");
    }

    /// An SVG with a bar for each scene's ratio, weakest last.
    pub fn chart(&self) -> String {
        const LEFT: f64 = 130.0;
        const LONGEST: f64 = 480.0;
        const PITCH: usize = 18;
        let mut rows = Vec::from_iter(&self.rows);
        rows.sort_by(|a, b| b.ratio().total_cmp(&a.ratio()));
        let unit = LONGEST / rows.first().map_or(1.0, |row| row.ratio());
        let bar = |(index, row): (usize, &&Row)| {
            let (top, length, Row { name, .. }) = (PITCH * (index + 2), row.ratio() * unit, row);
            format!(
                r##"<g transform="translate({LEFT} {top})"><text x="-6" y="11" text-anchor="end">{name}</text><rect width="{length:.0}" height="14" fill="#3b7dd8"/><text x="{:.0}" y="11">{:.1}x</text></g>
"##,
                length + 5.0,
                row.ratio()
            )
        };
        let bars: String = rows.iter().enumerate().map(bar).collect();
        let (level, bottom) = (LEFT + unit, PITCH * (rows.len() + 2));
        format!(
            r##"<svg xmlns="http://www.w3.org/2000/svg" width="660" height="{}" font-family="sans-serif" font-size="12">
<rect width="100%" height="100%" fill="white"/>
{bars}<path d="M{level:.0} 26V{bottom}" stroke="#c33" stroke-width="2"/>
<text x="{level:.0}" y="20" text-anchor="middle" fill="#c33">llvmpipe = 1x</text>
</svg>
"##,
            bottom + PITCH / 2
        )
    }
}
