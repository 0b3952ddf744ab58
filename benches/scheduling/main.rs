//! Every scheduler and operator at 1k and 100k: `cargo bench -p rx-scheduler -- NAME`.

#[path = "../workloads/mod.rs"]
mod workloads;

use std::time::Duration;

use criterion::{BenchmarkId, Criterion, Throughput, criterion_group, criterion_main};

fn every_workload(criterion: &mut Criterion) {
    for workload in workloads::all() {
        let mut group = criterion.benchmark_group(workload.name);
        for n in [1_000, 100_000] {
            let (mut run, callbacks) = ((workload.prepare)(), (workload.callbacks)(n));
            group.throughput(Throughput::Elements(n));
            group.bench_function(BenchmarkId::from_parameter(n), |bencher| {
                bencher.iter(|| workloads::checked(&mut run, n, callbacks));
            });
        }
        group.finish();
    }
}

criterion_group! {
    name = benches;
    config = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(300))
        .measurement_time(Duration::from_secs(1));
    targets = every_workload
}
criterion_main!(benches);
