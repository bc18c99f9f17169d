//! Each kind of mistake has its status, and a message that names its cause and place.

use std::ptr::{null, null_mut};

use fracas_c::FracasStatus::*;
use fracas_c::*;

use crate::support::*;

const MOVES: &str = r#"{"actions": {"Grab": {"roles": [{"name": "A"}, {"name": "B"}]}},
"sets": {"Grabs": [{"action": "Grab", "owner_role": "A"}]}}"#;

unsafe fn duel() -> (Owned, FracasRequest) {
    let kernel = Owned::new(usual());
    ok(add_text(kernel.0, MOVES));
    [1, 2].into_iter().for_each(|id| insert(kernel.0, id, at(f64::from(id), 0.0)));
    let request = fracas_default_request(1, set_named(kernel.0, c"Grabs"));
    (kernel, request)
}

#[track_caller]
fn fails(status: FracasStatus, expected: FracasStatus, start: &str) {
    assert!(status == expected && message().starts_with(start), "{status:?}: {}", message());
}

fn byte<T>(byte: u8) -> Given<T> {
    unsafe { std::mem::transmute_copy(&byte) }
}

#[test]
fn bad_settings_make_no_kernel() {
    let twice_x = FracasFrame { right: Given::new(FracasAxis::NegX), ..fracas_frame_unreal() };
    let ledger = Ledger::default();
    for (def, start) in [
        (unsafe { std::mem::zeroed() }, "def: this struct must start from fracas_default_kernel_def()"),
        (fracas_default_kernel_def(twice_x), "def.frame: forward, right and up must be three different axes"),
        (fracas_default_kernel_def(FracasFrame { up: byte(6), ..twice_x }), "def.frame.up: 6 is not a FracasAxis"),
        (FracasKernelDef { backend: byte(9), ..usual() }, "def.backend: 9 is not a FracasBackend"),
        (
            FracasKernelDef { jobs: FracasJobs { threads: 4, ..Default::default() }, ..usual() },
            "def.jobs.run: it is null",
        ),
        (FracasKernelDef { jobs: crate::crowds::jobs(0), ..usual() }, "def.jobs.threads: 0 is not from 1 to 1024"),
        (
            FracasKernelDef { allocator: FracasAllocator { allocate: None, ..ledger.allocator() }, ..usual() },
            "def.allocator: give both",
        ),
    ] {
        fails(unsafe { fracas_create(FRACAS_ABI_VERSION, &def, &mut null_mut()) }, BadArgument, start);
    }
    fails(unsafe { fracas_create(2, null(), null_mut()) }, WrongVersion, "the header has ABI version 2");
    ok(unsafe { fracas_destroy(null_mut()) });
}

#[test]
fn a_bad_request_is_named_and_leaves_the_answers_alone() {
    unsafe {
        let ((Owned(c), good), nowhere) = (&duel(), FracasPose::default());
        let before = find(*c, &[*good; 2]);
        for (bad, status, start) in [
            (std::mem::zeroed(), BadArgument, "requests[1]: this struct must start from fracas_default_request()"),
            (FracasRequest { teams: byte(3), ..*good }, BadArgument, "requests[1].teams: 3 is not a FracasTeams"),
            (FracasRequest { anchor: &nowhere, ..*good }, BadArgument, "requests[1].anchor: the facing must be finite"),
            (
                FracasRequest { gather_radius_cm: -1.0, ..*good },
                BadArgument,
                "requests[1].gather_radius_cm: -1.0 is out of",
            ),
            (FracasRequest { asker: 7, ..*good }, NotFound, "requests[1].asker: no character has the id 7"),
            (fracas_default_request(1, FracasSet::default()), NotFound, "requests[1].set: this kernel has no such set"),
        ] {
            let (requests, mut answers) = ([FracasRequest { asker: 2, ..*good }, bad], before.clone());
            fails(fracas_find(*c, requests.as_ptr(), 2, answers.as_mut_ptr(), 2), status, start);
            fails(fracas_pair(*c, requests.as_ptr(), 2, 0, 0, answers.as_mut_ptr(), 2), status, start);
            assert_eq!(answers, before);
        }
        let answers = &mut before.clone();
        let out = answers.as_mut_ptr();
        fails(
            fracas_find(*c, [*good; 2].as_ptr(), 2, out, 1),
            ShortBuffer,
            "answers: there is room for 1, and 2 are needed",
        );
        fails(fracas_find(*c, null(), 1, out, 2), BadArgument, "requests: the pointer is null");
        fails(fracas_find(*c, good, usize::MAX, out, 2), BadArgument, "requests: there are 1844674407370955161");
        fails(fracas_find(*c, good, 1, out.byte_add(1), 1), BadArgument, "answers: the pointer is not aligned to 4");
        fails(fracas_find(null_mut(), good, 1, out, 1), BadArgument, "kernel: the pointer is null");
        ok(fracas_find(*c, null(), 0, null_mut(), 0));
    }
}

#[test]
fn a_bad_column_is_named_and_leaves_the_bodies_alone() {
    unsafe {
        let (Owned(c), request) = &duel();
        let (vectors, tags) = (column(&[[1.0_f32; 3]; 2]), [0_u32, 77, 0]);
        let good = FracasBodies { count: 2, positions: vectors, facings: vectors, ..Default::default() };
        let positions = |positions| FracasBodies { positions, ..good };
        for (bad, status, start) in [
            (FracasBodies { count: 4_000_001, ..good }, BadArgument, "count: there are 4000001; the limit is 4000000"),
            (positions(FracasColumn::default()), BadArgument, "positions: this column is required"),
            (
                positions(FracasColumn { size: 8, ..vectors }),
                BadArgument,
                "positions.size: it is 8, and must be 12 or 16",
            ),
            (positions(FracasColumn { data: null(), ..vectors }), BadArgument, "positions.data: the pointer is null"),
            (
                positions(FracasColumn { stride: 3, ..vectors }),
                BadArgument,
                "positions.stride: it is 3 bytes, less than",
            ),
            (
                positions(FracasColumn { stride: -12_isize as usize, ..vectors }),
                BadArgument,
                "positions.stride: 2 values",
            ),
            (FracasBodies { teams: FracasColumn { size: 0, ..vectors }, ..good }, BadArgument, "teams.size: it is 0"),
            (
                FracasBodies { flags: column(&[0_u64; 2]), ..good },
                BadArgument,
                "flags.size: it is 8, and must be 1, 2 or 4",
            ),
            (
                FracasBodies { tags: FracasColumn { stride: 5, ..column(&tags) }, ..good },
                BadArgument,
                "tags: the data and",
            ),
            (FracasBodies { tags: column(&tags), ..good }, NotFound, "tags[1]: this kernel has no such tag"),
        ] {
            fails(fracas_load(*c, &bad, null_mut()), status, &format!("bodies.{start}"));
            assert_eq!(find(*c, &[*request])[0].cast.ids[..2], [1, 2]);
        }
    }
}

#[test]
fn bad_definitions_register_nothing() {
    unsafe {
        let (Owned(c), _) = &duel();
        let half_good = MOVES.replace("Grab", "Throw").replace(r#""owner_role": "A""#, r#""owner_role": "a""#);
        fails(add_text(*c, &half_good), BadText, "moves:2:55: sets.Throws[0].owner_role: there is no role named \"a\"");
        fails(
            fracas_get_action(*c, c"Throw".as_ptr(), &mut FracasAction::default()),
            NotFound,
            "there is no action named",
        );
        fails(add_text(*c, MOVES), BadText, "moves:1:22: actions.Grab: there is already an action");
        fails(add_text(*c, ""), BadText, "moves: the file is empty");

        let roles = [fracas_default_role_def(c"A".as_ptr()), fracas_default_role_def(c"\xff".as_ptr())];
        let add = |def| fracas_add_action(*c, c"Throw".as_ptr(), &def, null_mut());
        fails(add(fracas_default_action_def(roles.as_ptr(), 2)), BadArgument, "def.roles[1].name: byte 0 is not UTF-8");
        fails(
            add(fracas_default_action_def(roles.as_ptr(), 1)),
            BadArgument,
            "def.roles: an action needs 2 to 8 roles",
        );
        fails(add(fracas_default_action_def(roles.as_ptr(), 9)), BadArgument, "def.roles: there are 9; the limit is 8");

        let (row, picker) =
            (fracas_default_row_def(c"Grab".as_ptr(), c"A".as_ptr()), fracas_default_picker_def(byte(5)));
        let add = |row| fracas_add_set(*c, c"More".as_ptr(), &row, 1, null_mut());
        fails(
            add(FracasRowDef { picker: &picker, ..row }),
            BadArgument,
            "rows[0].picker.kind: 5 is not a FracasPickerKind",
        );
        fails(
            add(FracasRowDef { rules: FracasNames { names: &null(), count: 1 }, ..row }),
            BadArgument,
            "rows[0].rules[0]: the pointer is null",
        );
        fails(
            add(FracasRowDef { action: c"Grib".as_ptr(), ..row }),
            NotFound,
            "rows[0].action: there is no action named \"Grib\"; did you",
        );
        let picker = FracasPickerDef { radius_cm: -1.0, ..fracas_default_picker_def(byte(3)) };
        fails(add(FracasRowDef { picker: &picker, ..row }), BadArgument, "rows[0].picker.radius_cm: -1.0 is out of");
        let roles = [roles[0], FracasRoleDef { right_cm: 1e9, ..fracas_default_role_def(c"B".as_ptr()) }];
        let far = fracas_add_action(*c, c"Far".as_ptr(), &fracas_default_action_def(roles.as_ptr(), 2), null_mut());
        fails(far, BadArgument, "def.roles[1].right_cm: 1000000000.0 is out of range");
        ok(add(row));
    }
}

#[test]
fn text_reads_as_people_pass_it() {
    let utf_16: Vec<u8> = format!("\u{feff}{MOVES}\n").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in
        [format!("{MOVES}\0").into_bytes(), format!("\u{feff}{}", MOVES.replace('\n', "\r\n")).into_bytes(), utf_16]
    {
        let Owned(c) = &Owned::new(usual());
        unsafe {
            ok(fracas_add_text(*c, c"".as_ptr(), bytes.as_ptr().cast(), bytes.len()));
            let row = listed(|rows, room, count| fracas_get_rows(*c, set_named(*c, c"Grabs"), rows, room, count))[0];
            assert_eq!(text(|name, room, count| fracas_get_row_set_name(*c, row, name, room, count)), "Grabs");
        }
    }
}

#[test]
fn a_long_message_is_cut_between_characters() {
    unsafe {
        let (Owned(c), _) = &duel();
        let name = std::ffi::CString::new("é".repeat(3000)).unwrap();
        fails(fracas_get_set(*c, name.as_ptr(), &mut FracasSet::default()), NotFound, "there is no set named \"éé");
        assert!((2046..2048).contains(&message().len()));
    }
}

#[test]
fn any_byte_but_zero_is_true() {
    unsafe {
        let (Owned(c), request) = &duel();
        ok(fracas_set_busy(*c, 1, byte(2)));
        let answers = find(*c, &[*request, FracasRequest { excuse_busy: byte(0xF0), ..*request }]);
        assert_eq!([answers[0].refusal, answers[1].refusal], [FracasRefusal::AlreadyPairing, FracasRefusal::None]);
    }
}
