//! Checks the arithmetic of every formula in the lessons, at both ends of each control. It reads what a student reads.

use std::collections::HashMap;

use glam::dvec2;
use noisefield_engine::{
    deck::{Formula, STEP_COUNTS, Slide, Step, lesson_deck},
    link::Link,
    values::param::{Rule, Value},
};

use super::*;
use crate::app::document::key_edits;

/// The interval in which a printed number's true value lies, or that of a result that was computed from such numbers.
#[derive(Debug, Clone, Copy)]
struct Interval(f64, f64);

impl Interval {
    /// Applies a function that is monotonic in each argument.
    fn combine(self, other: Self, function: impl Fn(f64, f64) -> f64) -> Self {
        let corners =
            [(self.0, other.0), (self.0, other.1), (self.1, other.0), (self.1, other.1)].map(|(a, b)| function(a, b));
        Self(corners.into_iter().fold(f64::MAX, f64::min), corners.into_iter().fold(f64::MIN, f64::max))
    }

    fn map(self, function: impl Fn(f64) -> f64) -> Self {
        self.combine(self, |number, _| function(number))
    }
}

/// A number is one interval, and a vector is several.
type Quantity = Vec<Interval>;

/// A parser of one side of an equation. Each method returns `None` for anything that is not arithmetic.
struct Arithmetic<'a> {
    rest: &'a str,
    variables: &'a HashMap<String, Quantity>,
}

impl Arithmetic<'_> {
    fn takes(&mut self, token: &str) -> bool {
        let rest = self.rest.trim_start().strip_prefix(token);
        self.rest = rest.unwrap_or(self.rest);
        rest.is_some()
    }

    fn sum(&mut self) -> Option<Quantity> {
        let mut sum = self.product()?;
        loop {
            let sign = if self.takes("−") { -1.0 } else { 1.0 };
            // A signed number is a term by itself.
            let is_signed = self.rest.trim_start().starts_with('-');
            if sign > 0.0 && !is_signed && !self.takes("+") {
                return Some(sum);
            }
            sum = sum.iter().zip(self.product()?).map(|(a, b)| a.combine(b, |a, b| a + sign * b)).collect();
        }
    }

    fn product(&mut self) -> Option<Quantity> {
        let mut product = self.factor()?;
        loop {
            if self.takes("·") {
                let terms = product.iter().zip(self.factor()?).map(|(a, b)| a.combine(b, |a, b| a * b));
                product = vec![terms.reduce(|a, b| a.combine(b, |a, b| a + b))?];
            } else if self.takes("/") {
                let divisor = Some(self.factor()?[0]).filter(|divisor| divisor.0 * divisor.1 > 0.0)?;
                product = vec![product[0].combine(divisor, |a, b| a / b)];
            } else {
                return Some(product);
            }
        }
    }

    fn factor(&mut self) -> Option<Quantity> {
        if self.takes("(") {
            let mut vector = self.sum()?;
            while self.takes(",") {
                vector.extend(self.sum()?);
            }
            return self.takes(")").then_some(vector);
        }
        if self.takes("|") {
            let inner = self.sum()?[0];
            let Interval(low, high) = inner.map(f64::abs);
            return self.takes("|").then(|| vec![Interval(if inner.0 * inner.1 < 0.0 { 0.0 } else { low }, high)]);
        }
        if self.takes("ln") {
            return Some(vec![Some(self.factor()?[0]).filter(|number| number.0 > 0.0)?.map(f64::ln)]);
        }
        if self.takes("fade") {
            return Some(vec![self.factor()?[0].map(|t| 6.0 * t.powi(5) - 15.0 * t.powi(4) + 10.0 * t.powi(3))]);
        }
        let text = self.rest.trim_start();
        let length =
            text.char_indices().find(|&(index, letter)| !(letter.is_alphanumeric() || letter == '.' || index == 0));
        let (word, rest) = text.split_at(length.map_or(text.len(), |(index, _)| index));
        self.rest = rest.trim_start_matches('°');
        let Ok(number) = word.parse::<f64>() else { return self.variables.get(word).cloned() };
        // A number is rounded if it has decimals or a sign. Any other is a constant of the formula.
        let decimals =
            word.split_once('.').map(|(_, decimals)| decimals.len()).or(word.starts_with(['+', '-']).then_some(0));
        let error = decimals.map_or(0.0, |decimals| 0.5 / 10_f64.powi(decimals as i32)) + 1e-9;
        Some(vec![Interval(number - error, number + error)])
    }
}

/// Checks each pair of equal sides that can be computed, and returns how many there were.
fn check(formula: &str) -> Result<usize, String> {
    let mut variables = HashMap::new();
    let mut count = 0;
    // A line that starts with an equals sign continues the equation above.
    let joined = formula.lines().map(str::trim).collect::<Vec<_>>().join("\n").replace("\n=", "=");
    for equation in joined.lines() {
        let sides: Vec<_> = equation.split('=').map(str::trim).collect();
        let value_of = |(index, side): (usize, &&str)| {
            // A corner's letter may stand before the first side, and a remark may follow the last.
            let side = if index == 0 {
                side.split_once(' ')
                    .filter(|(name, _)| ["A", "B", "C", "D"].contains(name))
                    .map_or(*side, |(_, rest)| rest)
            } else {
                side
            };
            let mut parser = Arithmetic { rest: side, variables: &variables };
            let value = parser.sum()?;
            (parser.rest.is_empty() || parser.rest.starts_with(", in ")).then_some(value)
        };
        let values: Vec<_> = sides.iter().enumerate().filter_map(value_of).collect();
        for [left, right] in values.array_windows() {
            if !left.iter().zip(right).all(|(a, b)| a.0 <= b.1 && b.0 <= a.1) {
                return Err(format!("{equation} is false, in\n{formula}"));
            }
            count += 1;
        }
        if let Some(value) = values.last().filter(|_| sides[0].chars().all(char::is_alphabetic)) {
            variables.insert(sides[0].to_owned(), value.clone());
        }
    }
    Ok(count)
}

#[test]
fn the_checker_tells_true_from_false() {
    assert_eq!(check("n = +0.25\n2·|n| − 1 = -0.50\nm = (1.0, 2.0)·(3.0, 1.0)\n  = 5.0"), Ok(2));
    assert!(check("with one octave:\nn = +0.05\n2·|n| − 1 = -0.49").is_err());
    assert!(check("n(x) + n(2x)/2\n= +0.100 -0.050\n= +0.150").is_err());
}

/// Returns the values at the ends of a control, or each of its choices.
fn ends(rule: Rule) -> Vec<Value> {
    match rule {
        Rule::Real(range) | Rule::Integer(range) | Rule::Count(range) => range.slider.map(Into::into).into(),
        Rule::Point([x, y]) => [0, 1].map(|end| [x.slider[end], y.slider[end]].into()).into(),
        Rule::Interval(range) => vec![range.slider.into()],
        Rule::Choice(choices) => choices.iter().map(|(name, _)| Value::Text((*name).into())).collect(),
        _ => vec![false.into(), true.into()],
    }
}

/// Returns a slide's formula with one control at a value.
fn formula_with(slide: &Slide, key: &str, value: &Value) -> String {
    let set = |scene: &Scene, is_moved: bool| {
        let mut scene = scene.clone();
        scene.erosion.grid = 17;
        if is_moved {
            let key = noisefield_engine::values::param::Key::find(&scene, key).unwrap();
            key_edits::set(&mut scene, &key, value.clone(), &[]).unwrap();
        }
        scene
    };
    let beside = slide.beside.as_ref().map(|beside| set(&beside.scene, slide.control_moves_both(key)));
    Formula { text: slide.formula.clone(), scene: set(&slide.scene, true), beside, probe: dvec2(0.55, 0.45) }
        .filled_in()
}

#[test]
fn every_equation_of_the_decks_holds_at_the_ends_of_each_control() {
    let mut count = 0;
    for slide in (0..STEP_COUNTS.len()).filter_map(lesson_deck).flat_map(noisefield_engine::deck::Deck::slides) {
        for key in &slide.controls {
            for value in ends(slide.scene.param(key).0.rule) {
                count += check(&formula_with(slide, key, &value))
                    .unwrap_or_else(|fault| panic!("{key} = {value:?}: {fault}"));
            }
        }
    }
    assert!(count >= 6, "{count}");
}

#[test]
fn the_formula_for_worley_noise_defines_whichever_value_it_shows() {
    let slide = lesson_deck(7).unwrap().slides().nth(2).unwrap();
    for choice in ends(slide.scene.param("noise.worley").0.rule) {
        let formula = formula_with(slide, "noise.worley", &choice);
        let Value::Text(name) = choice else { unreachable!() };
        assert!(
            formula.contains(&format!("here, {name} gives")) && formula.lines().any(|line| line.starts_with(&name))
        );
    }
}

#[test]
fn every_equation_of_the_drawn_lessons_holds_at_the_ends_of_each_slider() {
    let start = Start { links: vec![Link::Lesson(Step::default())], ..Start::default() };
    let mut window = Window::open_in(Arc::new(TempDir::new().unwrap()), start);
    let mut count = 0;
    for step in Step::all().filter(|step| lesson_deck(step.lesson).is_none()) {
        window.harness.state_mut().learn.go_to(step);
        window.harness.run_steps(3);
        let tracks: Vec<_> = window.harness.query_all_by_role(Role::Slider).map(|slider| slider.rect()).collect();
        let ends = tracks
            .iter()
            .flat_map(|track| [track.left_center(), track.right_center()].map(|end| Some((track.center(), end))));
        for drag in [None].into_iter().chain(ends) {
            if let Some((from, to)) = drag {
                window.harness.drag_at(from);
                window.harness.hover_at(to);
                window.harness.drop_at(to);
                window.harness.run_steps(2);
            }
            for text in window.harness.query_all_by_role(Role::Label).filter_map(|label| label.value()) {
                count += check(&text).unwrap_or_else(|fault| panic!("step {step}: {fault}"));
            }
        }
    }
    assert!(count >= 40, "{count}");
}
