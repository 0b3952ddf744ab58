//! What stands in for a stepper on paper and without JavaScript: the program, and a table of steps.

use html_escape::encode_text;
use recorder::{Item, Recording, Step};

pub fn html(label: &str, recording: &Recording) -> String {
    let line = |text: &str| {
        let (indent, text) = (
            text.len() - text.trim_start().len(),
            encode_text(text.trim()),
        );
        format!("<li><span style=\"--indent: {indent}\">{text}</span></li>")
    };
    let row = |step: &Step| {
        format!(
            "<tr><td>{} ms</td><td>{}</td><td>{}</td><td>{}</td></tr>",
            step.now_ms,
            step.at.map_or(String::new(), |[line, _]| line.to_string()),
            encode_text(&step.says),
            Vec::from_iter(waiting(step)).join("<br>"),
        )
    };
    format!(
        "<figure class=\"stepper-table\"><figcaption>{}, step by step</figcaption>\
         <ol class=\"stepper-code\">{}</ol><table><thead><tr>\
         <th>Time</th><th>Line</th><th>What happens</th><th>What is waiting</th>\
         </tr></thead><tbody>{}</tbody></table></figure>",
        encode_text(label),
        String::from_iter(recording.source.lines().map(line)),
        String::from_iter(recording.steps.iter().map(row)),
    )
}

/// Each line or queue that is not empty, as HTML.
pub fn waiting(step: &Step) -> impl Iterator<Item = String> + '_ {
    let lines = step.lines.iter().map(|line| {
        let items = [&line.closed[..], &line.waiting].concat();
        (line.scheduler.as_str(), items)
    });
    let host = [
        ("Microtasks", step.microtasks.clone()),
        ("Timers", step.timers.clone()),
        ("Frames", step.frames.clone()),
    ];
    let all = lines.chain(host).filter(|(_, items)| !items.is_empty());
    all.map(|(title, items)| {
        let items = Vec::from_iter(items.iter().map(describe)).join(", ");
        format!("<b>{}:</b> {}", encode_text(title), encode_text(&items))
    })
}

fn describe(item: &Item) -> String {
    match &item.note {
        Some(note) => format!("{} ({note})", item.label),
        None => item.label.clone(),
    }
}
