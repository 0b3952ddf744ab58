//! A shopping basket that prints its total once, however many changes one event makes.

use rx_scheduler::prelude::*;
use std::cell::RefCell;
use std::rc::Rc;

#[derive(Clone)]
struct Basket {
    prices: Rc<RefCell<Vec<u32>>>,
    show_total: Action<()>,
}

impl Basket {
    fn new() -> Self {
        let prices = Rc::new(RefCell::new(Vec::new()));
        let seen = prices.clone();
        // With `Queue` here, every half-finished total is printed.
        let show_total = Asap.action(move |_, ()| {
            println!("total: {} pence", seen.borrow().iter().sum::<u32>());
        });
        Self { prices, show_total }
    }

    fn add(&self, item: &str, price: u32) {
        println!("add {item}");
        self.prices.borrow_mut().push(price);
        // An action has at most one pending run, so a burst of changes shares one.
        self.show_total.schedule(());
    }
}

fn main() {
    EventLoop::virtual_time().run(|| {
        let basket = Basket::new();

        // This timer is set first and is due at once, yet the first total gets in ahead of it.
        let later = basket.clone();
        Async.schedule(move || {
            later.add("lemon", 30);
            later.add("sugar", 110);
        });

        basket.add("flour", 120);
        basket.add("eggs", 210);
        basket.add("milk", 95);
    });
}
