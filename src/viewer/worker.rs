//! A thread that turns tasks into results, and wakes the window after each.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, TryRecvError, channel};
use std::thread::{self, JoinHandle};

/// Makes the window redraw, from any thread.
pub type Wake = Arc<dyn Fn() + Send + Sync>;

/// Dropping it lets the thread finish its task and end.
pub struct Worker<Task, Output> {
    tasks: Sender<Task>,
    results: Receiver<Output>,
    thread: JoinHandle<()>,
}

impl<Task: Send + 'static, Output: Send + 'static> Worker<Task, Output> {
    pub fn spawn(wake: &Wake, mut work: impl FnMut(Task) -> Output + Send + 'static) -> Self {
        let ((tasks, inbox), (outbox, results), wake) = (channel(), channel(), wake.clone());
        let thread = thread::spawn(move || {
            while let Ok(task) = inbox.recv() {
                let newest = inbox.try_iter().last().unwrap_or(task);
                if outbox.send(work(newest)).is_ok() {
                    wake();
                }
            }
        });
        Self { tasks, results, thread }
    }

    /// Replaces any task that has not started.
    pub fn send(&self, task: Task) {
        // If the thread has died, `poll` says so.
        let _ = self.tasks.send(task);
    }

    /// The next result, if one is ready.
    ///
    /// # Panics
    /// If the thread did, since the window would otherwise wait for ever.
    pub fn poll(&self) -> Option<Output> {
        let result = self.results.try_recv();
        assert!(!matches!(result, Err(TryRecvError::Disconnected)), "a worker thread panicked");
        result.ok()
    }

    /// Like dropping it, but waits for the end. A panic has already been printed.
    pub fn join(self) {
        drop(self.tasks);
        let _ = self.thread.join();
    }
}
