//! A background thread that works on the latest request, and skips those that a later one has superseded.

use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;

use crate::editor::waker::Waker;

pub(super) struct BackgroundJob<Request, Response> {
    requests: Sender<Request>,
    responses: Receiver<Response>,
}

/// The thread's end of a [`BackgroundJob`].
pub(super) struct JobChannel<Request, Response> {
    requests: Receiver<Request>,
    next: Option<Request>,
    responses: Sender<Response>,
    wake: Waker,
}

impl<Request, Response> JobChannel<Request, Response> {
    /// Whether a newer request has arrived, or the job has been dropped.
    pub fn is_superseded(&mut self) -> bool {
        loop {
            match self.requests.try_recv() {
                Ok(request) => self.next = Some(request),
                Err(cause) => return self.next.is_some() || cause == mpsc::TryRecvError::Disconnected,
            }
        }
    }

    pub fn publish(&self, response: Response) {
        if self.responses.send(response).is_ok() {
            (self.wake)();
        }
    }
}

impl<Request: Send + 'static, Response: Send + 'static> BackgroundJob<Request, Response> {
    /// The thread ends when this is dropped.
    pub fn start(
        wake: Waker,
        mut work: impl FnMut(Request, &mut JobChannel<Request, Response>) + Send + 'static,
    ) -> Self {
        let (requests, inbox) = mpsc::channel();
        let (outbox, responses) = mpsc::channel();
        thread::spawn(move || {
            let mut channel = JobChannel { requests: inbox, next: None, responses: outbox, wake };
            while let Some(request) = channel.next.take().or_else(|| channel.requests.recv().ok()) {
                let request = channel.requests.try_iter().last().unwrap_or(request);
                work(request, &mut channel);
            }
        });
        Self { requests, responses }
    }

    pub fn submit(&self, request: Request) {
        // If the thread has died, its last response stands.
        let _ = self.requests.send(request);
    }

    /// The latest response since the last poll, if there is one.
    pub fn poll(&self) -> Option<Response> {
        self.responses.try_iter().last()
    }
}
