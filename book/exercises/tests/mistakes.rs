//! The build script. It turns each line of `mistakes.txt` into a wrong solution and its test.

use std::path::Path;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=solutions");
    println!("cargo::rerun-if-changed=tests/mistakes.txt");
    let table = fs::read_to_string("tests/mistakes.txt")?.replace('\r', "");
    let mut modules = String::new();
    for group in table.split("\n\n").skip(1) {
        let (heading, mistakes) = group.split_once('\n').expect("a heading and mistakes");
        let (file, entries) = heading.split_once(": ").expect("FILE: ENTRIES");
        let solution = fs::read_to_string(Path::new("solutions").join(file))?;
        for mistake in mistakes.lines() {
            modules += &module(file, &solution, entries, mistake);
        }
    }
    let out = env::var_os("OUT_DIR").expect("cargo sets it");
    fs::write(Path::new(&out).join("mistakes.rs"), modules)
}

fn module(file: &str, solution: &str, entries: &str, mistake: &str) -> String {
    let [name, right, wrong, says] = Vec::from_iter(mistake.split(" @ "))[..] else {
        panic!("expected four fields: {mistake}");
    };
    // Fails the tests alone, since readers build this package too.
    let code = match solution.matches(right).count() {
        1 => solution.replace(right, wrong),
        count => format!("compile_error!(\"{name}: its text is in {file} {count} times\");"),
    };
    let test = |entry| format!("caught!({entry}, {says:?});");
    let tests: String = entries.split(' ').map(test).collect();
    let solution = file.trim_end_matches(".rs");
    format!("pub mod {solution}_{name} {{ pub mod work {{\n{code}\n}} {tests} }}\n")
}
