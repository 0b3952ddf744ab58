use std::time::Duration;

use pretty_assertions::assert_eq;
use recorder::{Item, Recording, STEP_LIMIT, record};
use rx_scheduler::{host, prelude::*};

const MS: Duration = Duration::from_millis(1);

fn say(text: impl std::fmt::Display) {
    recorder::print(&format!("{text}\n"));
}

fn recorded<R>(program: impl FnOnce() -> R) -> Recording {
    record(|| EventLoop::virtual_time().run(program)).0
}

fn story(recording: &Recording) -> Vec<&str> {
    recording
        .steps
        .iter()
        .map(|step| step.says.as_str())
        .collect()
}

fn labels(items: &[Item]) -> Vec<&str> {
    items.iter().map(|item| item.label.as_str()).collect()
}

#[test]
fn nested_asap_work_waits_in_the_next_batch() {
    let recording = recorded(|| {
        Asap.schedule(|| {
            say("a");
            Asap.schedule(|| say("c"));
        });
        host::queue_microtask(|| say("p"));
        Asap.schedule(|| say("b"));
    });
    assert_eq!(recording.output, ["a", "b", "p", "c"]);
    assert_eq!(
        story(&recording)[..9],
        [
            "The program starts.",
            "“a” is scheduled on Asap and opens a batch, which asks the host for a microtask.",
            "“p” goes straight to the host as a microtask, with no scheduler.",
            "“b” is scheduled on Asap and joins the open batch, which already has its microtask.",
            "The program hands control to the event loop.",
            "The loop takes the next microtask: Asap starts its batch of 2.",
            "Asap takes “a” from the front of its batch and runs it.",
            "The action prints “a”.",
            "“c” is scheduled on Asap and, too late for the running batch, opens the next with a new microtask.",
        ]
    );
    let step = &recording.steps[8];
    assert_eq!(labels(&step.stack), ["Asap batch", "a"]);
    assert_eq!(labels(&step.lines[0].closed), ["b"]);
    assert_eq!(labels(&step.lines[0].waiting), ["c"]);
    assert_eq!(labels(&step.microtasks), ["p", "Asap batch"]);
    assert_eq!(step.printed, 1);
}

#[test]
fn an_interval_is_kept_and_then_cleared() {
    let recording = recorded(|| {
        Async.schedule_with(5 * MS, 1, |action, count| {
            say(format!("{:?}: tick {count}", Async.now()));
            if count < 2 {
                action.schedule_after(5 * MS, count + 1);
            }
        })
    });
    assert_eq!(
        story(&recording)[1..],
        [
            "“tick” is scheduled on Async and gets a 5 ms timer of its own from the host.",
            "The program hands control to the event loop.",
            "The clock moves on to 5 ms, when a timer fires and runs “tick”.",
            "The action prints “5ms: tick 1”.",
            "“tick” is rescheduled with the same delay, so it keeps its 5 ms timer.",
            "The clock moves on to 10 ms, when a timer fires and runs “tick”.",
            "The action prints “10ms: tick 2”.",
            "“tick” has no run pending, so its timer is cleared.",
            "Nothing is left to run, and the program ends.",
        ]
    );
}

#[test]
fn a_policy_that_takes_turns_on_a_timer_has_no_batch() {
    use rx_scheduler::host::{Host, Task};
    use rx_scheduler::scheduler::{Place, Policy, Ticket};
    use std::rc::Rc;

    /// Has room for one task.
    struct Turns(Rc<dyn Host>);
    impl Policy for Turns {
        fn host(&self) -> Option<&dyn Host> {
            Some(&*self.0)
        }
        fn request(&self, task: Rc<dyn Task>) -> Place {
            host::set_timeout(Duration::ZERO, move || task.execute());
            Place::Line(Ticket(0))
        }
        fn recycle(&self, _: Ticket) {}
    }
    #[derive(Clone)]
    struct OnTurns;
    impl Scheduler for OnTurns {
        type Policy = Turns;
        fn policy(&self) -> Rc<Turns> {
            Rc::new(Turns(host::current()))
        }
    }

    let recording = recorded(|| OnTurns.schedule(|| say("work")));
    let story = story(&recording).join("\n");
    assert!(story.contains("gives Turns a turn"), "{story}");
    assert!(!story.contains("batch"), "{story}");
}

#[test]
fn queue_work_runs_on_its_callers_stack_and_line() {
    let recording = recorded(|| {
        recorder::at(1, 1);
        Queue.schedule(|| {
            let _call = recorder::call();
            recorder::at(2, 3);
            recorder::name("inner");
            Queue.schedule(|| {});
        });
    });
    assert_eq!(
        story(&recording)[1..6],
        [
            "“action from line 1” is scheduled on Queue, which is idle and so starts on its line at once.",
            "Queue takes “action from line 1” from the front of its line and runs it.",
            "“inner” is scheduled on Queue and waits, as “action from line 1” is still running.",
            "Queue takes “inner” from the front of its line and runs it.",
            "“inner” returns and the line is empty, so Queue returns to its caller.",
        ]
    );
    assert_eq!(labels(&recording.steps[4].stack), ["main", "inner"]);
    let lines = Vec::from_iter(recording.steps[1..6].iter().map(|step| step.at.unwrap()));
    assert_eq!(lines, [[1, 1], [2, 3], [2, 3], [2, 3], [1, 1]]);
}

#[test]
fn operators_name_their_actions() {
    let recording = recorded(|| of([7]).subscribe_on(Queue).observe_on(Asap).subscribe(say));
    let step = recording
        .steps
        .iter()
        .find(|step| step.lines.iter().any(|line| line.waiting.len() == 2));
    assert_eq!(labels(&step.unwrap().stack), ["main", "subscribe_on"]);
    assert_eq!(
        labels(&step.unwrap().lines[0].waiting),
        ["next: 7", "complete"]
    );
}

#[test]
fn an_operators_timer_points_at_no_line_when_it_fires() {
    let recording = recorded(|| {
        let typed = Subject::<u8>::new();
        typed.clone().debounce_time(3 * MS).subscribe(drop);
        typed.clone().delay(5 * MS).subscribe(drop);
        recorder::at(7, 7);
        typed.next(1);
        Async.schedule_after(MS, move || typed.next(2));
    });
    let firings = recording
        .steps
        .iter()
        .filter(|it| it.says.contains("fires"));
    let lines = Vec::from_iter(firings.map(|step| (step.now_ms, step.at)));
    let operators = [3.0, 4.0, 5.0, 6.0].map(|now| (now, None));
    assert_eq!(lines, [&[(1.0, Some([7, 7]))], &operators[..]].concat());
}

#[test]
fn a_long_program_is_cut_short() {
    let recording = recorded(|| interval(MS).take(20_000).subscribe(say));
    assert!(recording.cut_short);
    assert_eq!(recording.steps.len(), STEP_LIMIT);
}

/// The events account for every place that is taken, and listening changes no trace.
#[test]
fn every_conformance_case_is_unchanged_and_leaves_nothing_behind() {
    let mut complete = 0;
    for case in ["schedulers", "observe", "departures"]
        .into_iter()
        .flat_map(conformance::cases)
    {
        let (recording, trace) = record(|| conformance::run(&case.program, conformance::Library));
        assert_eq!(trace.unwrap(), case.expect, "{}", case.name);
        let last = recording.steps.last().unwrap();
        let lines = last
            .lines
            .iter()
            .flat_map(|line| [&line.closed, &line.waiting]);
        let queues = [&last.stack, &last.microtasks, &last.timers, &last.frames];
        let left: Vec<_> = lines.chain(queues).flatten().collect();
        assert!(
            recording.cut_short || left.is_empty(),
            "{}: {left:?}",
            case.name
        );
        complete += usize::from(!recording.cut_short);
    }
    assert!(complete > 400);
}
