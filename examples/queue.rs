//! The shortest way through a maze. It reads like recursion, and runs breadth first.

use rx_scheduler::prelude::*;
use std::cell::RefCell;
use std::rc::Rc;

/// The way in is at the top left.
const MAZE: [&str; 5] = [
    "  #     ", //
    "  # ### ", //
    "    #   ", //
    " ## # ##", //
    "    #   ", //
];

type Grid = Rc<RefCell<Vec<Vec<char>>>>;

/// Marks a free square with its distance from the way in: a for none, b for one step, and so on.
fn visit(grid: Grid, row: usize, column: usize, steps: usize) {
    // Call this closure directly, and the first route to arrive is no longer the shortest.
    Queue.schedule(move || {
        match grid
            .borrow_mut()
            .get_mut(row)
            .and_then(|squares| squares.get_mut(column))
        {
            Some(square @ ' ') => *square = char::from(b'a' + (steps % 26) as u8),
            _ => return,
        }
        for (down, right) in [(1, 0), (0, 1), (-1, 0), (0, -1)] {
            let neighbour = (
                row.checked_add_signed(down),
                column.checked_add_signed(right),
            );
            if let (Some(row), Some(column)) = neighbour {
                visit(grid.clone(), row, column, steps + 1);
            }
        }
    });
}

fn main() {
    let grid: Grid = Rc::new(RefCell::new(MAZE.map(|row| row.chars().collect()).into()));

    // No event loop: the outermost call returns when all the work is done.
    visit(grid.clone(), 0, 0, 0);

    for row in grid.borrow().iter() {
        println!("{}", String::from_iter(row));
    }
}
