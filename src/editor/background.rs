//! A thread that works on the latest order, and skips those that a later one has overtaken.

use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;

use super::Waker;

pub(super) struct BackgroundJob<Order, Answer> {
    orders: Sender<Order>,
    answers: Receiver<Answer>,
}

/// The thread's end of it.
pub(super) struct JobChannel<Order, Answer> {
    orders: Receiver<Order>,
    next: Option<Order>,
    answers: Sender<Answer>,
    wake: Waker,
}

impl<Order, Answer> JobChannel<Order, Answer> {
    /// Also once nobody is listening any more.
    pub fn is_superseded(&mut self) -> bool {
        loop {
            match self.orders.try_recv() {
                Ok(order) => self.next = Some(order),
                Err(cause) => return self.next.is_some() || cause == mpsc::TryRecvError::Disconnected,
            }
        }
    }

    pub fn publish(&self, answer: Answer) {
        if self.answers.send(answer).is_ok() {
            (self.wake)();
        }
    }
}

impl<Order: Send + 'static, Answer: Send + 'static> BackgroundJob<Order, Answer> {
    /// The thread ends when this is dropped.
    pub fn start(
        wake: Waker,
        mut work: impl FnMut(Order, &mut JobChannel<Order, Answer>) + Send + 'static,
    ) -> Self {
        let ((orders, inbox), (outbox, answers)) = (mpsc::channel(), mpsc::channel());
        thread::spawn(move || {
            let mut line = JobChannel { orders: inbox, next: None, answers: outbox, wake };
            while let Some(order) = line.next.take().or_else(|| line.orders.recv().ok()) {
                let order = line.orders.try_iter().last().unwrap_or(order);
                work(order, &mut line);
            }
        });
        Self { orders, answers }
    }

    pub fn submit(&self, order: Order) {
        // A thread that has died leaves its last answer standing.
        let _ = self.orders.send(order);
    }

    /// The latest that has come since this was last asked.
    pub fn poll(&self) -> Option<Answer> {
        self.answers.try_iter().last()
    }
}
