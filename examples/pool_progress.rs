//! Counts primes on a pool, and redraws a progress bar at most once a frame.

use rx_scheduler::{prelude::*, threads::Pool};
use std::time::Duration;

const CHUNKS: u64 = 400;
const CHUNK: u64 = 5_000;

#[derive(Clone, Copy, Default)]
struct Progress {
    chunks: u64,
    primes: usize,
}

fn primes_in(chunk: u64) -> usize {
    let is_prime = |n: &u64| *n > 1 && (2..=n.isqrt()).all(|divisor| !n.is_multiple_of(divisor));
    let numbers = chunk * CHUNK..(chunk + 1) * CHUNK;
    numbers.filter(is_prime).count()
}

fn draw(Progress { chunks, primes }: Progress) {
    let bar = "#".repeat((40 * chunks / CHUNKS) as usize);
    eprint!("\r[{bar:40}] {primes}");
    if chunks == CHUNKS {
        eprintln!();
        println!("There are {primes} primes below {}.", CHUNKS * CHUNK);
    }
}

fn main() {
    // ANCHOR: pipeline
    let pool = Pool::default();
    let progress = from_iter(0..CHUNKS)
        .merge_map(move |chunk| of([chunk]).map(primes_in).subscribe_on_pool(&pool))
        .scan(Progress::default(), |so_far, primes| Progress {
            chunks: so_far.chunks + 1,
            primes: so_far.primes + primes,
        })
        // Keeps only the latest total for the next frame, so the last one is always drawn.
        .audit_time(Duration::ZERO)
        .on(AnimationFrame);
    EventLoop::new().run(|| progress.subscribe(draw));
    // ANCHOR_END: pipeline
}
