//! The reference values are SciPy 1.17's.

use fastrand::Rng;
use whittle_costs::{Cost, Money};

use super::{
    Measure::{PassRate, Time},
    *,
};

/// For each input, a figure for each repeat. It is the checks passed of `judged`, the cost and the time.
fn runs(judged: u32, inputs: &[impl AsRef<[u32]>]) -> Vec<Sample> {
    let sample = |input, repeat, passed: u32| Sample {
        input,
        repeat,
        passed,
        judged,
        cost: Some(Money(i64::from(passed) * 10_000)),
        ms: passed,
    };
    let repeats = |(input, figures): (u32, &[u32])| {
        (0..).zip(figures).map(|(repeat, figure)| sample(input, repeat, *figure)).collect::<Vec<_>>()
    };
    (0..).zip(inputs.iter().map(AsRef::as_ref)).flat_map(repeats).collect()
}

fn passing(passed: u32, of: u32) -> Vec<Sample> {
    runs(1, &[(0..of).map(|repeat| u32::from(repeat < passed)).collect::<Vec<_>>()])
}

fn rates(baseline: &[Sample], variant: &[Sample]) -> Difference {
    difference(PassRate, baseline, variant, 1).unwrap()
}

fn times(baseline: &[u32], variant: &[u32]) -> Difference {
    difference(Time, &runs(1, &[baseline]), &runs(1, &[variant]), 1).unwrap()
}

#[track_caller]
fn assert_near(ours: f64, theirs: f64) {
    assert!((ours - theirs).abs() < 1e-9, "{ours} is not {theirs}");
}

#[test]
fn one_input_with_one_check_gives_fisher_exact() {
    for (baseline, variant, of, chance) in
        [(0, 5, 5, 0.007936507937), (1, 4, 5, 0.206349206349), (0, 3, 3, 0.1), (12, 19, 20, 0.019656019656)]
    {
        assert_near(rates(&passing(baseline, of), &passing(variant, of)).chance, chance);
    }
    // Twice the one-sided value.
    assert_near(rates(&passing(1, 4), &passing(6, 7)).chance, 0.175757575758);
}

#[test]
fn times_give_mannwhitneyu_exactly_when_few_and_by_the_normal_curve_when_many() {
    assert_near(times(&[810, 790, 905, 840, 2900], &[700, 720, 800, 650, 690]).chance, 0.015873015873);
    assert_near(times(&[5, 5, 7, 9, 9], &[3, 5, 4, 4, 7]).chance, 0.087301587302);
    let (baseline, variant): (Vec<_>, Vec<_>) = (0..100).map(|at| (at * 37 % 1000, at * 53 % 1000 + 120)).unzip();
    // Ties halve the step that the correction for continuity allows for, and SciPy's ignores that.
    assert!((times(&baseline, &variant).chance - 0.0098387).abs() < 5e-5);
}

#[test]
fn several_inputs_give_what_trying_all_8000_deals_gives() {
    let (baseline, variant) = ([[0, 1, 1], [2, 3, 2], [1, 0, 2]], [[2, 1, 3], [3, 3, 2], [2, 2, 1]]);
    assert_near(rates(&runs(3, &baseline), &runs(3, &variant)).chance, 0.08125);
}

#[test]
fn checks_that_fail_together_count_once() {
    assert_near(rates(&runs(20, &[[0, 0]]), &runs(20, &[[20, 20]])).chance, 1.0 / 3.0);
}

#[test]
fn an_unfinished_variant_gains_nothing_from_having_run_only_the_easy_input() {
    let baseline = runs(1, &[[1; 20], [0; 20]]);
    assert_eq!(rates(&baseline, &runs(1, &[&[1; 20][..], &[0]])).finding, Finding::Same);
    assert_eq!(rates(&baseline, &runs(1, &[[1; 20]])).finding, Finding::Same);
    assert_eq!(difference(PassRate, &baseline, &runs(0, &[[0; 5]]), 1), None);
}

#[test]
fn the_sentence_says_how_far_the_finding_goes() {
    let noise = "which is too small to tell from noise.";
    let one_helped = rates(&runs(1, &[[0; 5], [1; 5]]), &runs(1, &[[1; 5], [1; 5]]));
    let dearer = difference(Measure::Cost, &runs(1, &[[10, 11, 12, 13]]), &runs(1, &[[50, 51, 52, 53]]), 1).unwrap();
    let said = [
        rates(&passing(3, 5), &passing(4, 5)),
        rates(&passing(50, 100), &passing(49, 100)),
        rates(&passing(5, 5), &passing(0, 5)),
        rates(&passing(2, 5), &passing(2, 5)),
        one_helped,
        dearer,
        times(&[2000, 2100, 2200, 2300], &[800, 900, 950, 1000]),
    ];
    let expected = [
        &*format!(
            "The pass rate is 20 points above the baseline's, {noise} If it is real, about 95 repeats would tell."
        ),
        &format!("The pass rate is 1 point below the baseline's, {noise} Even 100 repeats are unlikely to tell."),
        "The pass rate is 100 points below the baseline's, which is more than noise, on this one input.",
        "The pass rate is the same as the baseline's in these runs.",
        "The pass rate is 50 points above the baseline's, which is more than noise. It goes that way on 1 of these 2 inputs.",
        "A run costs $0.0004 more than the baseline's, which is more than noise, on this one input.",
        "A run takes 1.2 s less than the baseline's, which is more than noise, on this one input.",
    ];
    assert_eq!(said.each_ref().map(|said| said.sentence.as_str()), expected);
    use Finding::*;
    assert_eq!(said.map(|said| said.finding), [Noise, Noise, Worse, Same, Better, Worse, Better]);
}

#[test]
fn a_variant_that_is_usually_faster_and_on_average_slower_is_neither() {
    assert_eq!(times(&[900; 10], &[800, 800, 800, 800, 800, 800, 800, 800, 800, 60_000]).finding, Finding::Noise);
}

/// Five checks that mostly go with their run, on inputs with these chances of a good run.
fn simulate(rng: &mut Rng, inputs: &[f64], repeats: u32) -> Vec<Sample> {
    let mut samples = Vec::new();
    for (input, chance) in (0..).zip(inputs) {
        for repeat in 0..repeats {
            let is_good = rng.f64() < *chance;
            let passed = (0..5).filter(|_| is_good != (rng.f64() < 0.05)).count() as u32;
            let ms = (chance * 1000.0 + 100.0 / (rng.f64() + 0.001)) as u32;
            samples.push(Sample { input, repeat, passed, judged: 5, cost: None, ms });
        }
    }
    samples
}

fn is_told(measure: Measure, baseline: &[Sample], variant: &[Sample], rivals: usize) -> bool {
    matches!(difference(measure, baseline, variant, rivals).unwrap().finding, Finding::Better | Finding::Worse)
}

#[test]
fn identical_variants_are_seldom_called_different() {
    let mut rng = Rng::with_seed(1);
    for (inputs, repeats, rivals) in [(1, 5, 1), (3, 3, 1), (12, 1, 1), (2, 5, 4), (1, 120, 1)] {
        for measure in [PassRate, Time] {
            let alarms = (0..1000).filter(|_| {
                let inputs: Vec<_> = (0..inputs).map(|_| rng.f64()).collect();
                let baseline = simulate(&mut rng, &inputs, repeats);
                (0..rivals).any(|_| is_told(measure, &baseline, &simulate(&mut rng, &inputs, repeats), rivals))
            });
            let alarms = alarms.count();
            println!("{inputs} inputs, {repeats} repeats, {rivals} rivals, {measure:?}: {alarms} of 1000");
            // 5%, and two standard errors of the simulation.
            assert!(alarms <= 64);
        }
    }
}

#[test]
fn the_advised_repeats_find_a_real_difference_about_four_times_in_five() {
    let mut rng = Rng::with_seed(2);
    let pilot = rates(&runs(1, &[[1, 0, 0, 0, 0]; 2]), &runs(1, &[[1, 1, 1, 0, 0]; 2]));
    let repeats = pilot.repeats_to_tell.unwrap();
    let mut draw = |chance| {
        let mut input = || (0..repeats).map(|_| u32::from(rng.f64() < chance)).collect::<Vec<_>>();
        runs(1, &[input(), input()])
    };
    let found = (0..1000).filter(|_| rates(&draw(0.2), &draw(0.6)).finding == Finding::Better).count();
    println!("{repeats} repeats: {found} of 1000");
    assert!((750..920).contains(&found));
}

#[test]
fn spread_is_between_repeats_and_not_between_inputs() {
    let steady = spread(PassRate, &runs(1, &[[1; 3], [0; 3]])).unwrap();
    assert_eq!(steady, Spread { mean: 0.5, low: 0.5, high: 0.5, deviation: Some(0.0), repeats: 3 });
    let time = spread(Time, &runs(1, &[&[100, 200, 400, 300][..], &[200, 300, 600]])).unwrap();
    assert_eq!((time.mean, time.low, time.high, time.repeats), (300.0, 150.0, 500.0, 3));
    assert_near(time.deviation.unwrap(), 180.277563773199);
    assert_eq!(spread(Time, &runs(1, &[[7]])).unwrap().deviation, None);
}

#[test]
fn what_was_not_run_or_not_priced_has_no_figure() {
    let unpriced = Cost { calls: 1, unpriced: 1, ..Cost::default() };
    let partly = Sample::new(0, 0, [Outcome::Pass, Outcome::NotRun, Outcome::Fail], unpriced, 9);
    let unjudged = Sample::new(0, 1, [Outcome::NotRun], unpriced, 9);
    assert_eq!(spread(PassRate, &[partly, unjudged]).map(|spread| (spread.mean, spread.repeats)), Some((0.5, 1)));
    assert_eq!(spread(Measure::Cost, &[partly, unjudged]), None);
}
