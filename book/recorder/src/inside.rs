//! Records a run line by line, in a copy of the scheduler's source that has been given probes.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

use serde::{Deserialize, Serialize};

use crate::listener::{self, progress};

/// One run, inside the source. `book/theme/stepper-source.js` has the same types.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Inside {
    /// Each file's name and text, the program first, for the caller to fill in.
    pub files: Vec<(String, String)>,
    pub steps: Vec<Step>,
    /// Call stacks, outermost first. Many steps share each.
    pub stacks: Vec<Vec<String>>,
    /// The watched objects that are alive. Many steps share each list.
    pub states: Vec<Vec<Object>>,
    pub output: Vec<String>,
}

/// How things stand just before a statement runs.
#[derive(Debug, Serialize, Deserialize)]
pub struct Step {
    pub file: usize,
    pub at: [u32; 2],
    pub stack: usize,
    pub state: usize,
    pub printed: usize,
    /// As [`crate::Step::mark`].
    pub mark: usize,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Object {
    pub title: String,
    /// Each name and value.
    pub fields: Vec<(String, String)>,
}

/// A type whose fields the reader sees.
pub trait Watched: 'static {
    fn noun(&self) -> &'static str;
    fn fields(&self) -> Vec<(&'static str, String)>;
}

#[derive(Default)]
struct Run {
    inside: Inside,
    /// Each function, and whether its lines are steps.
    stack: Vec<(&'static str, bool)>,
    /// The overview's actions that have not been made yet, each with its mark.
    names: Vec<(usize, String)>,
}

thread_local! {
    /// Empty while fields are being read, since that may call probed code.
    static RUN: Cell<Option<Box<Run>>> = const { Cell::new(None) };
    static OBJECTS: RefCell<Vec<Entry>> = const { RefCell::new(Vec::new()) };
}

struct Entry {
    object: Weak<dyn Watched>,
    name: Option<String>,
}

/// Runs `program`, and returns its [`Inside`] as JSON. `names` are [`crate::Recording::actions`].
pub fn record<R>(names: &[(usize, &str)], program: impl FnOnce() -> R) -> String {
    let names = names.iter().map(|&(mark, name)| (mark, name.to_owned()));
    RUN.set(Some(Box::new(Run {
        names: names.collect(),
        ..Run::default()
    })));
    let (overview, _) = crate::record(|| {
        program();
        // A last step, at no line and with nothing on the stack.
        line(0, 0, 0);
    });
    let inside = Inside {
        output: overview.output,
        ..RUN.take().expect("the probes put it back").inside
    };
    serde_json::to_string(&inside).expect("it has no map and cannot fail")
}

fn with_run(work: impl FnOnce(&mut Run)) {
    if let Ok(Some(mut run)) = RUN.try_with(Cell::take) {
        work(&mut run);
        RUN.set(Some(run));
    }
}

/// Puts a function on the stack until the result is dropped.
#[must_use]
pub fn enter(function: &'static str, has_steps: bool) -> impl Sized {
    struct Leave;
    impl Drop for Leave {
        fn drop(&mut self) {
            with_run(|run| _ = run.stack.pop());
        }
    }
    with_run(|run| run.stack.push((function, has_steps)));
    Leave
}

/// Says that the statement on these lines of a file is about to run.
pub fn line(file: usize, first: u32, last: u32) {
    with_run(|Run { inside, stack, .. }| {
        let (at, (mark, printed)) = ([first, last], progress());
        let state = index_in(&mut inside.states, objects());
        // A closure on its caller's line is no news.
        let is_same = |it: &Step| (it.file, it.at, it.state, it.mark) == (file, at, state, mark);
        if !inside.steps.last().is_some_and(is_same) {
            inside.steps.push(Step {
                file,
                at,
                stack: index_in(&mut inside.stacks, shortened(stack)),
                state,
                printed,
                mark,
            });
        }
    });
}

/// Of several calls in a row that the reader does not step into, only the first is named.
fn shortened(stack: &[(&str, bool)]) -> Vec<String> {
    let name = |calls: &[(&str, bool)]| match calls {
        [(only, _)] => only.to_string(),
        _ => format!("{} …", calls[0].0),
    };
    stack.chunk_by(|a, b| !a.1 && !b.1).map(name).collect()
}

fn index_in<T: PartialEq>(table: &mut Vec<T>, entry: T) -> usize {
    let index = table.iter().position(|it| *it == entry);
    index.unwrap_or_else(|| {
        table.push(entry);
        table.len() - 1
    })
}

/// Shows `object` at each step for as long as it lives. An action gets its name in the overview.
pub fn watch<T: Watched>(object: Rc<T>) -> Rc<T> {
    with_run(|run| {
        let is_action = object.noun() == "Action";
        let (mark, _) = progress();
        let made_here = run.names.iter().position(|it| it.0 == mark);
        let name = made_here.filter(|_| is_action);
        let name = name.map(|index| run.names.remove(index).1);
        let entry = Entry {
            object: Rc::<T>::downgrade(&object),
            name: name.or(listener::given_name().filter(|_| is_action)),
        };
        OBJECTS.with_borrow_mut(|all| all.push(entry));
    });
    object
}

fn objects() -> Vec<Object> {
    let read = |Entry { object, name }: &Entry| {
        let object = object.upgrade()?;
        let fields = object.fields().into_iter();
        Some(Object {
            title: match name {
                None => object.noun().to_owned(),
                Some(name) if name.starts_with("action ") => name.replacen('a', "A", 1),
                Some(name) => format!("Action “{name}”"),
            },
            fields: fields.map(|(name, text)| (name.into(), text)).collect(),
        })
    };
    OBJECTS.with_borrow(|all| all.iter().filter_map(read).collect())
}

/// The entries of a line, as `[0: “a”, 1: “b”]`.
pub fn tickets<'a, T: ?Sized + 'a>(line: impl Iterator<Item = (u64, &'a Rc<T>)>) -> String {
    let entry = |(ticket, task): (u64, &Rc<T>)| {
        let is_it = |it: &&Entry| std::ptr::addr_eq(it.object.as_ptr(), Rc::as_ptr(task));
        let name = OBJECTS.with_borrow(|all| all.iter().find(is_it)?.name.clone());
        format!("{ticket}: “{}”", name.as_deref().unwrap_or("…"))
    };
    format!("[{}]", Vec::from_iter(line.map(entry)).join(", "))
}

/// What is in a slot of a generic type. The book's programs keep only a few types there.
pub fn peek<T: 'static>(slot: &Cell<Option<T>>) -> String {
    fn shown<U: std::fmt::Debug + 'static>(value: &dyn Any) -> Option<String> {
        Some(format!("{:?}", value.downcast_ref::<U>()?))
    }
    let kinds = [
        shown::<()>,
        shown::<i32>,
        shown::<u32>,
        shown::<u64>,
        shown::<&str>,
    ];
    let value = slot.take();
    let text = value.as_ref().map(|value| {
        let inner = kinds.iter().find_map(|shown| shown(value));
        format!("Some({})", inner.as_deref().unwrap_or("…"))
    });
    slot.set(value);
    text.unwrap_or("None".to_owned())
}
