//! Takes medians, and prints each beside its peer and target.

use std::time::Instant;

/// What `work` gives, and the milliseconds that it took.
pub fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let start = Instant::now();
    let result = work();
    (result, start.elapsed().as_secs_f64() * 1e3)
}

pub fn median(samples: impl IntoIterator<Item = f64>) -> f64 {
    let mut samples: Vec<_> = samples.into_iter().collect();
    samples.sort_by(f64::total_cmp);
    samples[(samples.len() - 1) / 2].midpoint(samples[samples.len() / 2])
}

/// The median of what each side measures. They take turns of `burst` samples, so that a slow spell of the machine
/// falls on all of them. Each one's first turn only warms it up.
pub fn in_turns<const N: usize>(turns: usize, burst: usize, mut sides: [&mut dyn FnMut() -> f64; N]) -> [f64; N] {
    let mut samples = [const { Vec::new() }; N];
    for _ in 0..=turns {
        for (side, samples) in sides.iter_mut().zip(&mut samples) {
            samples.extend((0..burst).map(|_| side()));
        }
    }
    samples.map(|samples| median(samples.into_iter().skip(burst)))
}

#[derive(Clone, Copy)]
pub enum Unit {
    Characters,
    Milliseconds,
    Megabytes,
    Percent,
}

impl Unit {
    /// To three significant digits, or to the whole number.
    fn show(self, value: f64) -> String {
        let decimals = (2.0 - value.abs().log10().floor()).clamp(0.0, 3.0) as usize;
        let name = match self {
            Self::Characters => "chars",
            Self::Milliseconds => "ms",
            Self::Megabytes => "MB",
            Self::Percent => "%",
        };
        format!("{value:.decimals$} {name}")
    }
}

pub struct Row<'a> {
    pub work: &'a str,
    pub unit: Unit,
    pub whittle: f64,
    pub peers: &'a [(&'a str, f64)],
    /// The most that Whittle's figure may be.
    pub target: f64,
}

impl Row<'_> {
    pub fn print(&self) {
        let Self { work, unit, whittle, peers, target } = *self;
        let peers: Vec<_> = peers.iter().map(|(name, value)| format!("{name} {}", unit.show(*value))).collect();
        print_line([work, &unit.show(whittle), &unit.show(target), &verdict(whittle, target), &peers.join(", ")]);
    }
}

/// A figure that has no target.
pub fn print_aside(work: &str, unit: Unit, whittle: f64, (peer, figure): (&str, f64)) {
    print_line([work, &unit.show(whittle), "", "", &format!("{peer} {}", unit.show(figure))]);
}

pub fn print_heading() {
    print_line(["Work", "Whittle", "Target", "Result", "Peer"]);
}

fn print_line([work, whittle, target, result, peers]: [&str; 5]) {
    println!("{work:<38}{whittle:>11}{target:>12}  {result:<18}{peers}");
}

fn verdict(figure: f64, target: f64) -> String {
    let margin = (figure / target - 1.0).abs() * 100.0;
    if figure <= target { format!("met, {margin:.0}% under") } else { format!("missed, {margin:.0}% over") }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sides_take_turns_and_the_first_turn_is_not_counted() {
        let samples = std::cell::RefCell::new([900., 900., 800., 800., 1., 2., 10., 20., 3., 9., 30., 90.].into_iter());
        let next = || samples.borrow_mut().next().unwrap();
        assert_eq!(in_turns(2, 2, [&mut { next }, &mut { next }]), [2.5, 25.0]);
    }

    #[test]
    fn a_verdict_says_how_far_the_figure_is_from_its_target() {
        assert_eq!(verdict(75.0, 100.0), "met, 25% under");
        assert_eq!(verdict(100.0, 100.0), "met, 0% under");
        assert_eq!(verdict(130.0, 100.0), "missed, 30% over");
    }
}
