//! Markdown tables, printed a row at a time.

/// How a column's figures are written.
#[derive(Clone, Copy, PartialEq)]
pub enum Unit {
    /// The figure is in seconds.
    Time,
    Megabytes,
    /// The last row can give the geometric mean of such a column.
    Ratio,
}

pub struct Table {
    units: Vec<Unit>,
    rows: Vec<Vec<f64>>,
}

impl Table {
    pub fn new(subject: &str, columns: &[(&str, Unit)]) -> Self {
        print_row(subject, columns.iter().map(|column| column.0.to_owned()));
        println!("|---|{}", "--:|".repeat(columns.len()));
        Self { units: columns.iter().map(|column| column.1).collect(), rows: Vec::new() }
    }

    pub fn row(&mut self, name: &str, figures: &[f64]) {
        print_row(name, self.units.iter().zip(figures).map(|(&unit, &figure)| written(unit, figure)));
        self.rows.push(figures.to_vec());
    }

    pub fn end(self) {
        println!();
    }

    pub fn end_with_means(self) {
        let mean = |(column, &unit): (usize, &Unit)| match unit {
            Unit::Ratio => written(unit, geometric_mean(self.rows.iter().map(|row| row[column]))),
            _ => String::new(),
        };
        print_row(&format!("**Geometric mean of {}**", self.rows.len()), self.units.iter().enumerate().map(mean));
        self.end();
    }
}

pub fn geometric_mean(ratios: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = ratios.len() as f64;
    (ratios.map(f64::ln).sum::<f64>() / count).exp()
}

fn print_row(name: &str, cells: impl Iterator<Item = String>) {
    println!("| {} | {} |", name.replace('|', "\\|"), cells.collect::<Vec<_>>().join(" | "));
}

fn written(unit: Unit, figure: f64) -> String {
    match unit {
        Unit::Time if figure < 1e-5 => format!("{:.0} ns", figure * 1e9),
        Unit::Time if figure < 1e-3 => format!("{:.0} µs", figure * 1e6),
        Unit::Time if figure < 1e-2 => format!("{:.2} ms", figure * 1e3),
        Unit::Time => format!("{:.0} ms", figure * 1e3),
        Unit::Megabytes => format!("{figure:.1} MB"),
        Unit::Ratio => format!("{figure:.2}x"),
    }
}
