//! The shortest way through a maze. It reads like recursion, and runs breadth first.

use rx_scheduler::prelude::*;
use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

const MAZE: &str = "\
..#.....
..#.###.
....#...
.##.#.##
....#...";

/// A row and a column.
type Square = (usize, usize);
type Distances = Rc<RefCell<HashMap<Square, usize>>>;

fn is_open((row, column): Square) -> bool {
    MAZE.lines()
        .nth(row)
        .and_then(|line| line.chars().nth(column))
        == Some('.')
}

fn visit(distances: Distances, square: Square, steps: usize) {
    // Call this closure directly, and the first route to arrive is no longer the shortest.
    Queue.schedule(move || {
        if !is_open(square) || distances.borrow().contains_key(&square) {
            return;
        }
        distances.borrow_mut().insert(square, steps);
        for (down, right) in [(1, 0), (0, 1), (-1, 0), (0, -1)] {
            let row = square.0.checked_add_signed(down);
            let column = square.1.checked_add_signed(right);
            if let Some(neighbour) = row.zip(column) {
                visit(distances.clone(), neighbour, steps + 1);
            }
        }
    });
}

fn main() {
    // No event loop: the outermost call returns when all the work is done.
    let distances = Distances::default();
    visit(distances.clone(), (0, 0), 0);

    for (row, line) in MAZE.lines().enumerate() {
        for (column, mark) in line.chars().enumerate() {
            match distances.borrow().get(&(row, column)) {
                Some(steps) => print!("{steps:>3}"),
                None => print!("{mark:>3}"),
            }
        }
        println!();
    }
}
