use anyhow::Result;

/// Times the library and its peers, prints a table, and writes target/bench.json.
#[derive(clap::Args)]
#[command(disable_help_flag = true)]
pub struct Args {
    /// Passed on to the comparison, which is a workspace of its own.
    #[arg(allow_hyphen_values = true)]
    options: Vec<String>,
}

pub fn run(args: Args) -> Result<()> {
    let mut command = vec![
        "run",
        "--release",
        "--manifest-path=benches/peers/Cargo.toml",
        "--",
    ];
    command.extend(args.options.iter().map(String::as_str));
    xtask::cargo(&command)
}
