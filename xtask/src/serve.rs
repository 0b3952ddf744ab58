use anyhow::Result;

/// Builds the book and serves it on loopback.
#[derive(clap::Args)]
pub struct Args {
    /// The port to listen on; 0 takes any free one.
    #[arg(long, default_value_t = 3000)]
    port: u16,
}

pub fn run(args: Args) -> Result<()> {
    xtask::hand_over("xtask-web", ["book", &args.port.to_string()])
}
