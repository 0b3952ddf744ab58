use playground::limits;
use playground::link::{LONGEST, read, write};
use pretty_assertions::assert_eq;

use crate::{PAGE, output, refusal};

/// Made without this crate, from the page's description. Never change it.
const VERSION_1: &str = "program=1.e6c96631.Ly8gVmVyc2lvbiAxLCDDqQpzY2hlZHVsZSBhIG9uIGFzYXAgYWZ0ZXIgNSBtcwogIG9uIHJ1biAxOgogICAgcHVzaCAiPGI-IiBpbnRvIHgKc3Vic2NyaWJlIHMgdG8gc3ViamVjdCh4KQogIC5vYnNlcnZlX29uKGZyYW1lKQo";

#[test]
fn a_version_1_link_opens_and_means_what_it_meant() {
    let text = read(VERSION_1).unwrap().unwrap();
    assert!(text.starts_with("// Version 1, é\n"));
    assert_eq!(output(&text), ["5 a", "16 s next \"<b>\"", "16 idle"]);
    assert_eq!(write(&text).unwrap(), VERSION_1);
}

#[test]
fn the_example_on_the_page_is_true() {
    assert!(PAGE.contains(&write("schedule a on asap").unwrap()));
}

#[test]
fn a_link_cut_anywhere_is_damaged_and_gives_back_what_is_left() {
    let text = read(VERSION_1).unwrap().unwrap();
    for length in "program=".len()..VERSION_1.len() {
        let damage = read(&VERSION_1[..length]).unwrap_err();
        assert!(damage.message.contains("damaged"));
        assert!(text.starts_with(damage.remains.trim_end_matches('\u{fffd}')));
    }
    let damage = read(&VERSION_1[..VERSION_1.len() - 4]).unwrap_err();
    assert!(damage.remains.contains("observe_on"));
}

#[test]
fn a_link_changed_anywhere_does_not_open() {
    for position in "program=".len()..VERSION_1.len() {
        let mut bytes = VERSION_1.as_bytes().to_vec();
        bytes[position] = if bytes[position] == b'A' { b'B' } else { b'A' };
        assert!(read(&String::from_utf8(bytes).unwrap()).is_err());
    }
}

#[test]
fn a_link_with_its_equals_sign_escaped_is_damaged_and_gives_back_its_text() {
    let damage = read(&VERSION_1.replace('=', "%3D")).unwrap_err();
    assert_eq!(Ok(Some(damage.remains)), read(VERSION_1));
}

#[test]
fn a_later_version_is_named() {
    let damage = read("program=2.whatever").unwrap_err();
    assert!(damage.message.contains("version 2"));
}

#[test]
fn the_longest_text_makes_the_longest_link() {
    let text = "x".repeat(limits::TEXT);
    let link = write(&text).unwrap();
    assert_eq!((link.len(), read(&link)), (LONGEST, Ok(Some(text.clone()))));
    assert!(write(&(text + "x")).is_err());
    assert!(
        read(&(link + "A"))
            .unwrap_err()
            .message
            .contains("too long")
    );
}

#[test]
fn a_heading_is_not_a_program() {
    assert_eq!((read(""), read("limits")), (Ok(None), Ok(None)));
}

#[test]
fn a_link_with_a_fail_step_is_refused_with_the_reason() {
    let text = read(&write("fail with \"boom\"").unwrap())
        .unwrap()
        .unwrap();
    assert!(refusal(&text).contains("WebAssembly cannot catch"));
}
