//! Items that are being worked on.

use whittle_items::ItemId;

use crate::{Task, table::commands};

commands! {
    TaskCommands:

    /// The unfinished ones, and then those done in the last seven days.
    tasks: ListTasks {} -> Vec<Task>;
    task: GetTask { item: ItemId } -> Task;
    /// Gives the item's task if it has one already. If a cloud route needs a yes, the new task waits for that.
    task_start: TaskStart { item: ItemId, cloud_confirmed: Option<bool> } -> Task;
    /// Goes on from where it was.
    task_retry: TaskRetry { item: ItemId, cloud_confirmed: Option<bool> } -> Task;
    /// Stops it first.
    task_done: TaskDone { item: ItemId } -> Task;
    /// No model runs.
    task_reopen: TaskReopen { item: ItemId } -> Task;
}
