//! Each program runs in a job, which holds all that it starts. The system closes the job's handle however the host
//! goes, and that ends them.

#![allow(unsafe_code)]

use std::{
    collections::BTreeSet,
    ffi::OsStr,
    io,
    os::windows::{
        io::{AsHandle, AsRawHandle, FromRawHandle, OwnedHandle},
        process::CommandExt,
    },
    process::{Child, Command},
    ptr::null,
    sync::{Arc, LazyLock},
    thread,
    time::Duration,
};

use windows_sys::Win32::{
    Foundation::{ERROR_ACCESS_DENIED, HANDLE, INVALID_HANDLE_VALUE},
    System::{
        Diagnostics::ToolHelp::{
            CreateToolhelp32Snapshot, TH32CS_SNAPTHREAD, THREADENTRY32, Thread32First, Thread32Next,
        },
        JobObjects::{
            AssignProcessToJobObject, CreateJobObjectW, IsProcessInJob, JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE,
            JOBOBJECT_EXTENDED_LIMIT_INFORMATION, JobObjectExtendedLimitInformation, SetInformationJobObject,
            TerminateJobObject,
        },
        Threading::{
            CREATE_NO_WINDOW, CREATE_SUSPENDED, INFINITE, OpenProcess, OpenThread, PROCESS_QUERY_LIMITED_INFORMATION,
            ResumeThread, THREAD_SUSPEND_RESUME, WaitForSingleObject,
        },
    },
};

const TO_LEAVE: Duration = Duration::from_secs(1);

/// Every program's own job is within this one.
static ALL: LazyLock<io::Result<Job>> = LazyLock::new(Job::new);

pub struct Lifeline(Arc<Job>);

impl Drop for Lifeline {
    fn drop(&mut self) {
        let job = self.0.clone();
        thread::spawn(move || {
            thread::sleep(TO_LEAVE);
            job.end();
        });
    }
}

pub fn command(program: &OsStr) -> Command {
    Command::new(program)
}

pub fn start(mut command: Command) -> io::Result<(Child, Lifeline)> {
    let (all, job) = (ALL.as_ref().map_err(|cause| cause.kind())?, Arc::new(Job::new()?));
    // It waits until it is in the job, so that nothing it starts is outside.
    let mut child = command.creation_flags(CREATE_NO_WINDOW | CREATE_SUSPENDED).spawn()?;
    let kept = all.add(&child).and_then(|()| job.add(&child)).and_then(|()| resume(child.id()));
    let process = kept.and_then(|()| child.as_handle().try_clone_to_owned()).inspect_err(|_| drop(child.kill()))?;
    let lifeline = Lifeline(job.clone());
    thread::spawn(move || {
        // SAFETY: this thread owns the handle.
        unsafe { WaitForSingleObject(process.as_raw_handle(), INFINITE) };
        job.end();
    });
    Ok((child, lifeline))
}

/// Whether [`start`] started the process or an ancestor of it. None if it has gone.
pub fn is_kept(process: u32, _started: &BTreeSet<u32>) -> Option<bool> {
    // SAFETY: the handle is new.
    let process = match unsafe { own(OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION, 0, process)) } {
        Ok(process) => process,
        // It is another user's.
        Err(cause) if cause.raw_os_error() == Some(ERROR_ACCESS_DENIED as i32) => return Some(false),
        Err(_) => return None,
    };
    let (all, mut is_within) = (ALL.as_ref().ok()?, 0);
    // SAFETY: both handles are open.
    check(unsafe { IsProcessInJob(process.as_raw_handle(), all.0.as_raw_handle(), &mut is_within) }).ok()?;
    Some(is_within != 0)
}

struct Job(OwnedHandle);

impl Job {
    fn new() -> io::Result<Self> {
        let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
        limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE;
        let (kind, size) = (JobObjectExtendedLimitInformation, size_of_val(&limits) as u32);
        // SAFETY: the handle is new, and `kind` and `size` are those of `limits`.
        unsafe {
            let job = own(CreateJobObjectW(null(), null()))?;
            check(SetInformationJobObject(job.as_raw_handle(), kind, (&raw const limits).cast(), size))?;
            Ok(Self(job))
        }
    }

    fn add(&self, child: &Child) -> io::Result<()> {
        // SAFETY: both handles are open.
        check(unsafe { AssignProcessToJobObject(self.0.as_raw_handle(), child.as_raw_handle()) })
    }

    fn end(&self) {
        // SAFETY: the handle is open.
        unsafe { TerminateJobObject(self.0.as_raw_handle(), 1) };
    }
}

/// The standard library does not give out a new process's thread, so it is looked up.
fn resume(process: u32) -> io::Result<()> {
    let mut entry = THREADENTRY32 { dwSize: size_of::<THREADENTRY32>() as u32, ..Default::default() };
    // SAFETY: each handle is new, and `entry` states its size.
    unsafe {
        let threads = own(CreateToolhelp32Snapshot(TH32CS_SNAPTHREAD, 0))?;
        check(Thread32First(threads.as_raw_handle(), &mut entry))?;
        while entry.th32OwnerProcessID != process {
            check(Thread32Next(threads.as_raw_handle(), &mut entry))?;
        }
        let first = own(OpenThread(THREAD_SUSPEND_RESUME, 0, entry.th32ThreadID))?;
        check((ResumeThread(first.as_raw_handle()) != u32::MAX).into())
    }
}

/// # Safety
/// A call has just returned the handle, so nothing else owns it.
unsafe fn own(handle: HANDLE) -> io::Result<OwnedHandle> {
    check((!handle.is_null() && handle != INVALID_HANDLE_VALUE).into())?;
    // SAFETY: it is valid, and the caller gives it up.
    Ok(unsafe { OwnedHandle::from_raw_handle(handle) })
}

fn check(succeeded: i32) -> io::Result<()> {
    if succeeded == 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}
