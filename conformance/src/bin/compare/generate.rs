//! Random programs that end.
//!
//! Work that repeats with no delay is followed by `take`, and a last timer cancels every
//! subscription. Handlers never fail, since RxJS reports that on a timer and carries on.

use fastrand::Rng;
use serde_json::{Value, json};

const SCHEDULERS: [&str; 4] = ["async", "asap", "frame", "queue"];
const SUBJECTS: [&str; 2] = ["x", "y"];
/// Few, and multiples of one another and of a frame, so that many things fall in one instant.
const DELAYS: [u32; 6] = [4, 4, 8, 12, 16, 5];
const HORIZON: u32 = 70;

/// The program for `seed`. It is the same on every machine.
pub fn program(seed: u64) -> Value {
    let mut generator = Generator {
        rng: Rng::with_seed(seed),
        ids: Vec::new(),
        subscriptions: Vec::new(),
        values: 0,
        feedback: seed & 3 == 0,
    };
    generator.program()
}

struct Generator {
    rng: Rng,
    ids: Vec<String>,
    subscriptions: Vec<String>,
    values: u32,
    /// Favour subjects, and handlers that push into them.
    feedback: bool,
}

/// Who performs a step.
#[derive(Clone, Copy, PartialEq)]
enum Caller {
    Action,
    Handler,
}

impl Generator {
    fn program(&mut self) -> Value {
        if self.one_in(5) {
            let steps = self.some(1, 4, |it| it.schedule(Caller::Action, 2));
            return json!({"program": steps, "cancel_batch": self.one_in(2)});
        }
        let mut steps = self.some(1, 2, |it| it.subscribe(1));
        steps.extend(self.some(0, 5, |it| {
            let step = match it.rng.u32(..8) {
                0 => it.step(Caller::Handler, 1),
                1 => it.subscribe(0),
                _ => it.push(),
            };
            match it.one_in(4) {
                true => step,
                false => json!({"do": "timeout", "ms": it.delay() + it.delay(), "body": [step]}),
            }
        }));
        let cancel = |id| json!({"do": "cancel", "id": id});
        let body = Vec::from_iter(self.subscriptions.iter().map(cancel));
        steps.push(json!({"do": "timeout", "ms": HORIZON, "body": body}));
        json!({"program": steps})
    }

    fn step(&mut self, caller: Caller, depth: u32) -> Value {
        match (self.rng.u32(..12), caller) {
            (0..=3, _) if depth > 0 => self.schedule(caller, depth - 1),
            (4, _) if depth > 0 => {
                json!({"do": "microtask", "body": [self.step(caller, depth - 1)]})
            }
            (5, _) if depth > 0 => {
                json!({"do": "timeout", "ms": self.delay(), "body": [self.step(caller, depth - 1)]})
            }
            (6 | 7, _) => json!({"do": "cancel", "id": self.known_id()}),
            (8, Caller::Action) => {
                json!({"do": "reschedule", "id": self.known_id(), "ms": self.delay()})
            }
            (9, Caller::Action) => json!({"do": "fail", "text": "boom"}),
            (8 | 9, Caller::Handler) => self.push(),
            _ => json!({"do": "log", "text": self.value().to_string()}),
        }
    }

    fn schedule(&mut self, caller: Caller, depth: u32) -> Value {
        let (id, on, ms) = (self.new_id(), self.scheduler(), self.delay());
        let runs = self.some(0, 2, |it| {
            let mut steps = it.some(0, 2, |it| it.step(caller, depth));
            if it.one_in(3) {
                steps.push(json!({"do": "reschedule", "id": id, "ms": ms}));
            }
            json!(steps)
        });
        json!({"do": "schedule", "id": id, "on": on, "ms": ms, "runs": runs})
    }

    fn subscribe(&mut self, depth: u32) -> Value {
        let id = self.new_id();
        self.subscriptions.push(id.clone());
        let runs = self.some(0, 2, |it| match it.rng.u32(..8) {
            0 if depth > 0 => json!([it.subscribe(depth - 1)]),
            0..=3 => json!([it.step(Caller::Handler, 1)]),
            _ if it.feedback => json!([it.push()]),
            _ => json!([]),
        });
        json!({"do": "subscribe", "id": id, "to": self.pipeline(depth + 1), "runs": runs})
    }

    fn push(&mut self) -> Value {
        json!({"do": "next", "name": self.pick(SUBJECTS), "value": self.value()})
    }

    fn pipeline(&mut self, depth: u32) -> Value {
        let mut source = self.source(depth);
        let mut pipe = Vec::from_iter(self.bound(&source));
        for _ in 0..self.rng.u32(..=depth + 1) {
            let operator = self.operator(depth);
            let bound = self.bound(&operator);
            pipe.extend([operator].into_iter().chain(bound));
        }
        source["pipe"] = json!(pipe);
        source
    }

    /// A `take` for whatever would otherwise never let time move.
    fn bound(&mut self, part: &Value) -> Option<Value> {
        let cuts = part["op"] == "buffer_time" || part["op"] == "window_time";
        let repeats = part["from"] == "interval" || cuts;
        let is_endless =
            part["op"] == "expand" || part["period"] == 0 || (repeats && part["ms"] == 0);
        (is_endless || (repeats && self.one_in(3)))
            .then(|| json!({"op": "take", "count": self.rng.u32(1..5)}))
    }

    fn source(&mut self, depth: u32) -> Value {
        let (on, ms) = (self.scheduler(), self.delay());
        match self.rng.u32(..if depth > 0 { 20 } else { 16 }) {
            0..=15 if self.feedback && !self.one_in(3) => self.subject(),
            0 | 1 => json!({"from": "of", "values": self.some(0, 3, Self::value)}),
            2 | 3 => json!({"from": "scheduled", "on": on, "values": self.some(0, 3, Self::value)}),
            4 => json!({"from": "interval", "on": on, "ms": ms}),
            5 => json!({"from": "timer", "on": on, "ms": ms}),
            6 => {
                let period = if self.one_in(4) { self.delay() } else { ms * 2 };
                json!({"from": "timer", "on": on, "ms": ms, "period": period})
            }
            7..=9 => self.subject(),
            10 => json!({"from": self.pick(["animation_frames", "empty", "never"])}),
            11 => json!({"from": "throw", "text": "thrown"}),
            12..=15 => self.cold(),
            _ => json!({
                "from": self.pick(["merge", "concat", "combine_latest", "zip", "fork_join", "race"]),
                "sources": self.some(0, 3, |it| it.pipeline(depth - 1)),
            }),
        }
    }

    fn subject(&mut self) -> Value {
        json!({"from": "subject", "name": self.pick(SUBJECTS)})
    }

    fn cold(&mut self) -> Value {
        let mut ms = 0;
        let mut events = self.some(0, 5, |it| {
            ms += it.delay();
            json!([ms, "next", it.value()])
        });
        ms += self.delay();
        match self.rng.u32(..5) {
            0 => {}
            1 => events.push(json!([ms, "error", "failed"])),
            _ => events.push(json!([ms, "complete"])),
        }
        json!({"from": "cold", "events": events})
    }

    fn operator(&mut self, depth: u32) -> Value {
        let (on, ms) = (self.scheduler(), self.delay());
        let timed = |op: &str| json!({"op": op, "on": on, "ms": ms});
        let mut operator = match self.rng.u32(..if depth > 0 { 30 } else { 22 }) {
            0..=3 => timed(self.pick(["subscribe_on", "observe_on", "observe_on", "delay"])),
            4 | 5 => timed(self.pick(["debounce_time", "audit_time"])),
            6 | 7 => json!({
                "op": "throttle_time", "on": on, "ms": ms,
                "leading": self.rng.bool(), "trailing": self.rng.bool(),
            }),
            8 => json!({"op": "sample_time", "on": on, "ms": self.pick(DELAYS)}),
            9 | 10 => timed(self.pick(["buffer_time", "window_time"])),
            11 => timed("timeout"),
            12 => json!({"op": self.pick(["timestamp", "time_interval", "collect"])}),
            13 => json!({"op": self.pick(["retry", "repeat"]), "count": self.rng.u32(..4)}),
            14 => json!({"op": self.pick(["replay", "share"]), "ms": ms + self.delay()}),
            15 => json!({"op": self.pick(["take", "skip"]), "count": self.rng.u32(..4)}),
            16 => json!({"op": "start_with", "value": self.value()}),
            17 => json!({"op": self.pick(["pairwise", "reduce", "filter_map", "tap_all"])}),
            18 => json!({"op": "buffer_count", "size": self.rng.u32(1..4)}),
            19 => json!({"op": "group_by", "size": self.rng.u32(1..4), "on": on}),
            20 => json!({
                "op": "share_replay", "ms": ms + self.delay(),
                "size": self.rng.u32(1..4), "reset": self.rng.bool(),
            }),
            21 => json!({
                "op": "map_async", "how": self.pick(["merge", "concat", "switch"]),
                "fails": self.rng.bool(),
            }),
            _ => json!({
                "op": self.pick([
                    "take_until", "switch_map", "merge_map", "concat_map", "with_latest_from",
                    "catch_error", "skip_until", "buffer", "exhaust_map", "expand",
                ]),
                "inner": self.pipeline(depth - 1),
            }),
        };
        for option in options(&operator) {
            if self.one_in(2) {
                operator[option] = match *option {
                    "max_size" | "limit" | "step" => json!(self.rng.u32(1..4)),
                    "every" => json!(self.pick(DELAYS)),
                    "inner" => self.source_alone(),
                    _ => json!(self.delay()),
                };
            }
        }
        operator
    }

    fn source_alone(&mut self) -> Value {
        let mut source = self.source(0);
        source["pipe"] = json!(Vec::from_iter(self.bound(&source)));
        source
    }

    fn new_id(&mut self) -> String {
        let id = format!("a{}", self.ids.len());
        self.ids.push(id.clone());
        id
    }

    fn known_id(&mut self) -> String {
        let index = self.rng.u32(..self.ids.len() as u32);
        self.ids[index as usize].clone()
    }

    fn value(&mut self) -> Value {
        self.values += 1;
        json!(self.values)
    }

    fn scheduler(&mut self) -> &'static str {
        self.pick(SCHEDULERS)
    }

    fn delay(&mut self) -> u32 {
        match self.rng.u32(..5) {
            0 | 1 => 0,
            _ => self.pick(DELAYS),
        }
    }

    fn some(
        &mut self,
        least: u32,
        most: u32,
        mut make: impl FnMut(&mut Self) -> Value,
    ) -> Vec<Value> {
        let count = self.rng.u32(least..=most);
        (0..count).map(|_| make(self)).collect()
    }

    fn pick<T: Copy, const N: usize>(&mut self, choices: [T; N]) -> T {
        choices[self.rng.u32(..N as u32) as usize]
    }

    fn one_in(&mut self, count: u32) -> bool {
        self.rng.u32(..count) == 0
    }
}

/// The fields that an operator may have or lack.
fn options(operator: &Value) -> &'static [&'static str] {
    match operator["op"].as_str() {
        Some("buffer_time" | "window_time") => &["every", "max_size"],
        Some("timeout") => &["first", "inner"],
        Some("retry" | "repeat" | "group_by") => &["ms"],
        Some("replay") => &["max_size", "window"],
        Some("merge_map" | "expand") => &["limit"],
        Some("map_async") if operator["how"] == "merge" => &["limit"],
        Some("buffer_count") => &["step"],
        Some("share_replay") => &["window"],
        _ => &[],
    }
}
