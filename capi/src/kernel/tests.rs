//! A panic, which no argument is known to cause, is a status too.

use std::ffi::{CStr, c_void};
use std::ptr::null_mut;

use fracas_kernel::Body;

use super::*;
use crate::{FracasTask, fracas_frame_unity, fracas_message, fracas_remove};

/// Runs the task on a thread of its own, through frames that abort if a panic reaches them.
unsafe extern "C" fn elsewhere(_: *mut c_void, _: u32, task: FracasTask, data: *mut c_void) {
    let data = data.expose_provenance();
    std::thread::spawn(move || task.unwrap()(std::ptr::with_exposed_provenance_mut(data))).join().unwrap();
}

#[test]
fn a_panic_on_any_thread_is_a_status_and_the_kernel_can_be_destroyed() {
    for jobs in [FracasJobs::default(), FracasJobs { context: null_mut(), run: Some(elsewhere), threads: 2 }] {
        let (def, mut kernel) =
            (FracasKernelDef { jobs, ..fracas_default_kernel_def(fracas_frame_unity()) }, null_mut());
        unsafe {
            assert_eq!(fracas_create(FRACAS_ABI_VERSION, &def, &mut kernel), FracasStatus::Ok);
            let faulty = |n| if n == 5 { panic!("body {n} is cursed") } else { Body::new(0, [0.0; 3], [1.0; 3]) };
            let status = changing(kernel, |state| Ok(state.kernel.load(40_000, faulty).map(drop)?));
            assert_eq!(
                (status, CStr::from_ptr(fracas_message())),
                (FracasStatus::Panicked, c"Fracas has a fault: body 5 is cursed")
            );
            assert_eq!(fracas_remove(kernel, 0), FracasStatus::Panicked);
            assert_eq!(fracas_destroy(kernel), FracasStatus::Ok);
        }
    }
}
