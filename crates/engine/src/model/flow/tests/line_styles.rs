use super::*;
use crate::sampling::Sampler;

#[test]
fn lines_keep_apart_fill_the_paper_and_stay_within_the_margin() {
    for settings in ["flow.field=angle", "flow.field=curl", "flow.turns=4 flow.width=12"] {
        let scene = scene(
            "",
            &format!("mode=flow flow.style=lines flow.spacing=24 flow.length=300 noise.octaves=2 {settings}"),
        );
        let lines = traced(&scene);
        let points: Vec<_> = lines
            .iter()
            .enumerate()
            .flat_map(|(line, traced_line)| traced_line.points.iter().map(move |&point| (line, point)))
            .collect();
        for (index, &(line, position @ DVec2 { x, y })) in points.iter().enumerate() {
            assert!((40.0..=960.0).contains(&x) && (40.0..=522.5).contains(&y));
            let others = points[index..].iter().filter(|(other, _)| *other != line);
            // Points are 2 apart along a line, so the strokes between them are at most 2 nearer.
            assert!(
                others
                    .map(|&(_, point)| point.distance(position))
                    .all(|gap| gap > scene.flow.width + 2.0 && gap >= 12.0)
            );
        }
        assert!(lines.iter().all(|line| line.points.len() <= 151));
        let spacing = 920.0 * 482.5 / (2.0 * points.len() as f64);
        assert!((18.0..45.0).contains(&spacing), "{spacing}");
    }
}

fn length(line: &lines::Line) -> f64 {
    line.points.array_windows().map(|&[from, to]| from.distance(to)).sum()
}

#[test]
fn packed_lines_keep_their_gap_by_their_own_widths_and_fill_the_paper() {
    for (gap, least_cover) in [(0.0, 0.68), (4.0, 0.5)] {
        let scene = flow(&format!(
            "flow.style=lines flow.packed=true flow.gap={gap} flow.width=36 flow.variety=2 flow.thinnest=0.2 \
             view.span=1 flow.margin=0"
        ));
        let widths = plan::flow::trails(&scene).brush.widths;
        let lines = traced(&scene);
        let width = |line: &lines::Line| widths.body(widths.girth(line.key), 1.0);
        let discs: Vec<_> = lines
            .iter()
            .enumerate()
            .flat_map(|(number, line)| {
                line.points.iter().step_by(3).map(move |&point| (number, point, width(line) / 2.0))
            })
            .collect();
        for (index, &(line, position, radius)) in discs.iter().enumerate() {
            assert!(discs[index..].iter().all(|&(other, point, other_radius)| other == line
                || point.distance(position) > radius + other_radius + gap - 0.01));
        }
        assert!(lines.iter().any(|line| width(line) > 30.0 && length(line) > 150.0));
        let cover = mean_opacity(&opacities(&scene), |_| true);
        assert!(cover > least_cover, "{cover}");
    }
}

#[test]
fn lengths_run_from_the_shortest_to_the_longest() {
    let lines = traced(&flow("flow.style=lines flow.turns=0 flow.length=100 flow.shortest=0.4"));
    // Later lines have only the room that is left.
    let lengths: Vec<_> = lines.iter().map(length).collect();
    assert!(lengths.iter().all(|&length| length <= 100.0));
    assert!(lengths.iter().any(|&length| length > 90.0) && lengths.iter().sum::<f64>() < 72.0 * lengths.len() as f64);
}

#[test]
fn contours_are_true_level_lines_that_close_or_end_on_the_margin() {
    let scene = flow("flow.style=contours flow.levels=8 color.range=[-0.4,0.4] view.time=0.3");
    let sampler = Sampler::new(&scene).unwrap();
    let lines = traced(&scene);
    let is_on_margin =
        |point: DVec2| ((point - dvec2(500.0, 250.0)).abs() - dvec2(460.0, 210.0)).max_element().abs() < 1e-6;
    for line in &lines {
        let values: Vec<_> =
            line.points.iter().map(|point| sampler.at(point.x / 250.0 - 2.0, point.y / 250.0 - 1.0, 0.3)).collect();
        let level = (values[0] * 10.0).round() / 10.0;
        assert!(values.iter().all(|value| (value - level).abs() < 2e-4));
        assert!(line.is_closed() || is_on_margin(line.points[0]) && is_on_margin(line.points[line.points.len() - 1]));
        assert_eq!(line.is_bold, [-0.4, 0.1].contains(&level));
    }
    assert!(lines.iter().any(lines::Line::is_closed) && !lines.iter().all(lines::Line::is_closed));
}

#[test]
fn the_contour_of_a_disc_is_one_circle() {
    let disc = "layers.a.kind=ellipse layers.a.blend=mix layers.a.size=[300,300] layers.a.soft=100";
    let lines = traced(&flow(&format!("flow.style=contours flow.levels=2 color.range=[-2,2] {disc}")));
    assert!(lines.len() == 1 && lines[0].is_closed());
    assert_close(length(&lines[0]), TAU * 150.0, 0.1);
}

#[test]
fn a_ridge_shows_just_where_it_stands_above_all_in_front() {
    let scene = flow("flow.style=ridges flow.spacing=10 flow.rise=120 color.range=[-0.2,0.2] view.time=0.3");
    let sampler = Sampler::new(&scene).unwrap();
    let lines = traced(&scene);
    let mut hidden = 0;
    for column in (0..=921).step_by(37) {
        let x = 40.0 + f64::from(column) * 920.0 / 921.0;
        let mut expected: Vec<f64> = Vec::new();
        for baseline in (0..31).map(|row| 460.0 - 10.0 * f64::from(row)) {
            let y = baseline - 300.0 * (sampler.at(x / 250.0 - 2.0, baseline / 250.0 - 1.0, 0.3) + 0.2).max(0.0);
            if expected.last().is_none_or(|&horizon| y < horizon) { expected.push(y) } else { hidden += 1 }
        }
        expected.retain(|&y| y >= 40.0);
        let actual: Vec<_> =
            lines.iter().flat_map(|line| &line.points).filter(|point| (point.x - x).abs() < 1e-6).collect();
        assert_eq!(actual.len(), expected.len());
        actual.iter().zip(expected).for_each(|(point, y)| assert_close(point.y, y, 0.01));
    }
    assert!(hidden > 10);
}

#[test]
fn contours_of_mere_grain_stop_at_their_limit_and_say_so() {
    let scene = flow("flow.style=contours flow.levels=256 view.span=777 color.range=[-0.1,0.1]");
    let Marks::Lines(plan) = plan::flow::at(&scene, 0).marks else { panic!("it has lines") };
    let mut tracer = lines::Tracer::new(field_of(&scene), plan);
    assert!(tracer.advance(&mut || false) && tracer.is_cut_short());
}
