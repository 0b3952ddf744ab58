//! Draws rows of notifications as SVG. The colours are in `theme/marbles.css`.

use html_escape::{encode_double_quoted_attribute, encode_text};

use super::Row;

/// Narrow enough for its text to be read on a phone.
const WIDTH: f32 = 420.0;
const LEFT: f32 = 78.0;
const RIGHT: f32 = 24.0;
const RADIUS: f32 = 10.0;
const ROW_HEIGHT: f32 = 54.0;
/// The least time on the axis, so that most diagrams share one scale.
const SHORTEST: u32 = 14;

/// A value and where it is drawn.
struct Marble<'a> {
    x: f32,
    y: f32,
    text: &'a str,
}

impl Marble<'_> {
    /// Whether this is `value`, or a buffer or a pair with `value` in it.
    fn holds(&self, value: &Marble) -> bool {
        let mut parts = self.text.split(|c: char| !c.is_alphanumeric());
        parts.any(|part| part == value.text)
    }
}

pub(super) fn draw(rows: &[Row], description: &str) -> String {
    let times = rows.iter().flat_map(|row| &row.events).map(|event| event.0);
    let span = times.fold(SHORTEST, u32::max);
    let x = |time: u32| (LEFT + time as f32 / span as f32 * (WIDTH - LEFT - RIGHT)).round();

    let (mut lines, mut marbles, mut y) = (String::new(), Vec::new(), ROW_HEIGHT / 2.0);
    for row in rows {
        lines += &line(row, y, x);
        let placed = place(row, y, x);
        y = placed.iter().map(|marble| marble.y).fold(y, f32::max) + ROW_HEIGHT;
        marbles.push(placed);
    }
    let bottom = y - ROW_HEIGHT / 2.0;

    let has_source = rows[0].name == "source";
    let (sent, received) = marbles.split_at(usize::from(has_source));
    let received = Vec::from_iter(received.iter().flatten());
    let (mut paths, mut shapes) = (String::new(), String::new());
    for from in sent.iter().flatten() {
        let ends = Vec::from_iter(received.iter().filter(|to| to.holds(from)));
        paths.extend(ends.iter().map(|to| path(from, to)));
        shapes += &shape(
            from,
            if ends.is_empty() {
                "value dropped"
            } else {
                "value"
            },
        );
    }
    shapes.extend(received.iter().map(|marble| shape(marble, "value")));
    format!(
        r#"<svg viewBox="0 0 {WIDTH} {}" role="img" aria-label="{}">{}{paths}{lines}{shapes}</svg>"#,
        bottom + 22.0,
        encode_double_quoted_attribute(description),
        axis(span, bottom, x),
    )
}

fn axis(span: u32, bottom: f32, x: impl Fn(u32) -> f32) -> String {
    let step = span.div_ceil(SHORTEST);
    let baseline = bottom + 10.0;
    let mut svg = format!(r#"<text class="name" x="6" y="{baseline}">ms</text>"#);
    for (index, time) in (0..=span).step_by(step as usize).enumerate() {
        let x = x(time);
        svg += &format!(r#"<path class="grid" d="M{x} 6V{bottom}"/>"#);
        if index % 2 == 0 {
            svg += &format!(r#"<text class="tick" x="{x}" y="{baseline}">{time}</text>"#);
        }
    }
    svg
}

/// A row's name, its line from when it opens until it ends, and the sign for how it ends.
fn line(row: &Row, y: f32, x: impl Fn(u32) -> f32) -> String {
    let find = |sign| Some(x(row.events.iter().find(|event| event.1 == sign)?.0));
    let (class, end, sign) = match (find("|"), find("#")) {
        (Some(end), _) => ("end", end, "m0-17v34"),
        (_, Some(end)) => ("failure", end, "m-8-8 16 16m0-16-16 16"),
        _ => ("line", WIDTH - 6.0, "m-7-5 7 5-7 5"),
    };
    let (name, start) = (&row.name, find("^").unwrap_or(LEFT));
    format!(
        r#"<text class="name" x="6" y="{y}">{name}</text><path class="line" d="M{start} {y}H{end}"/><path class="{class}" d="M{end} {y}{sign}"/>"#
    )
}

/// Values of the same instant hang under one another, in order.
fn place(row: &Row, y: f32, x: impl Fn(u32) -> f32) -> Vec<Marble<'_>> {
    let mut placed: Vec<Marble> = Vec::new();
    for (time, text) in row.events.iter().filter(|event| !"|#^".contains(&event.1)) {
        let x = x(*time);
        let above = placed.last().filter(|last| last.x == x);
        let y = above.map_or(y, |above| above.y + 2.0 * RADIUS + 2.0);
        placed.push(Marble { x, y, text });
    }
    placed
}

fn path(from: &Marble, to: &Marble) -> String {
    let (top, bottom) = (from.y + RADIUS, to.y - RADIUS);
    let (middle, from, to) = ((top + bottom) / 2.0, from.x, to.x);
    format!(r#"<path class="path" d="M{from} {top}C{from} {middle} {to} {middle} {to} {bottom}"/>"#)
}

fn shape(Marble { x, y, text }: &Marble, class: &str) -> String {
    let text = text.replace(", ", ",");
    let width = (text.chars().count() as f32 * 7.5 + 8.0).max(2.0 * RADIUS);
    format!(
        r#"<g class="{class}"><rect x="{}" y="{}" width="{width}" height="{}" rx="{RADIUS}"/><text x="{x}" y="{y}">{}</text></g>"#,
        x - width / 2.0,
        y - RADIUS,
        2.0 * RADIUS,
        encode_text(&text),
    )
}
