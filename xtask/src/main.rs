//! The project's commands: `cargo xtask NAME`.

use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;

/// Declares each subcommand: a module with `Args`, whose rustdoc is its help, and `run`.
macro_rules! subcommands {
    ($($variant:ident => $module:ident,)*) => {
        $(mod $module;)*

        /// The project's commands.
        #[derive(Parser)]
        #[command(bin_name = "cargo xtask")]
        enum Command {
            $($variant($module::Args),)*
        }

        fn run(command: Command) -> Result<()> {
            match command {
                $(Command::$variant(args) => $module::run(args),)*
            }
        }
    };
}

subcommands! {
    Animation => animation,
    Bench => bench,
    Book => book,
    Check => check,
    Checkpoint => checkpoint,
    Exercise => exercise,
    Playground => playground,
    Serve => serve,
}

fn main() -> ExitCode {
    let Err(error) = run(Command::parse()) else {
        return ExitCode::SUCCESS;
    };
    eprintln!("error: {error:#}");
    ExitCode::FAILURE
}
