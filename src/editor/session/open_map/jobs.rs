//! Reports the bakes, exports and captures that have ended.

use super::OpenMap;
use crate::editor::session::messages::Notice;
use crate::editor::session::output_job::OutputResult;

impl OpenMap {
    pub(super) fn follow_jobs(&mut self) {
        for job in std::mem::take(&mut self.jobs) {
            let folder = job.request.folder.clone();
            match job.outcome() {
                None => self.jobs.push(job),
                Some(Ok(OutputResult::Exported(exported))) => {
                    self.notices.push(Notice::Done(format!("Wrote {}", folder.display())));
                    self.export = Some((folder, exported));
                }
                Some(Ok(OutputResult::Captured(summary))) => self.notices.push(Notice::Done(summary)),
                Some(Ok(OutputResult::Baked(summary))) => {
                    self.notices.push(Notice::Done(format!("{summary} in {}", folder.display())))
                }
                Some(Err(_)) if job.progress.is_cancelled() => {
                    self.notices.push(Notice::Done(format!("Stopped. {}", job.request.failure_headline())))
                }
                Some(Err(cause)) => self.notices.push(Notice::failed(job.request.failure_headline(), cause)),
            }
        }
    }
}
