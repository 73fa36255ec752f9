//! `grep`.

use crate::support::Scratch;
use crate::{with_containers, wordcode_samples};

const SOURCE: &str = "
class Door:
    def open(self, key):
        'Opens with the secret.'
        if key in (1, ('top secret', 255)):
            return self.secret
";

fn grep(arguments: &[&str]) -> String {
    Scratch::with(&[("a.py", SOURCE.as_bytes())]).run(&[&["grep"], arguments, &["a.py"]].concat()).text()
}

#[test]
fn each_use_has_its_function_and_offset() {
    let expected = "a.py:Door.open:-: 'Opens with the secret.'\na.py:Door.open:21: secret\n";
    assert_eq!(grep(&["^secret|Opens"]), expected);
    assert_eq!(grep(&["-i", "^KEY$"]), "a.py:Door.open:0: key\n");
}

#[test]
fn numbers_match_in_decimal_and_in_hexadecimal() {
    assert!(grep(&["^255$"]).contains(": 255\n"));
    assert_eq!(grep(&["0xFF"]), grep(&["^255$"]));
}

#[test]
fn a_match_deep_in_a_long_string_is_shown_and_escaped() {
    let source = format!("x = ('{}needle\\x1b[2J',)", "-".repeat(5000));
    let found = Scratch::with(&[("a.py", source.as_bytes())]).run(&["grep", "needle", "a.py"]).text();
    assert!(found.starts_with("a.py:<module>:0: ...'---") && found.contains("needle\\x1b[2J'\n"), "{found}");
}

#[test]
fn containers_in_a_folder_are_searched() {
    let found = with_containers(&["plain.zip"]).run(&["grep", "-l", "-F", "Wrong code.", "."]).text();
    assert_eq!(found.replace('\\', "/"), "./plain.zip/lock.pyc\n");
}

#[test]
fn small_numbers_are_found_in_every_version() {
    for file in wordcode_samples() {
        assert!(Scratch::with(&[("a.pyc", &file)]).run(&["grep", "^1$", "a.pyc"]).text().contains(": 1\n"));
    }
}

#[test]
fn the_status_tells_no_match_from_a_bad_pattern() {
    let scratch = Scratch::with(&[("a.py", SOURCE.as_bytes())]);
    scratch.run(&["grep", "absent", "a.py"]).fails(1, "");
    scratch.run(&["grep", "(", "a.py"]).fails(2, "-F takes the pattern as plain text");
}
