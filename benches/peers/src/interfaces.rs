use crate::workloads::Workload;
pub const WORKLOADS: &[Workload] = &[];
