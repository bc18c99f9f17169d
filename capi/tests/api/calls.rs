//! Any sequence of calls, sound or not. The `capi` fuzz target drives this too.
//!
//! Two kernels get the same calls, but the second is spared those that failed on the first. They must give the same
//! results throughout, so a failure changes nothing. No call panics or writes outside its buffer, and no memory stays.

use std::ffi::{CStr, c_char, c_void};
use std::ptr::{null, null_mut};

use arbitrary::Unstructured;
use fracas_c::*;

use crate::support::*;

const NAMES: [&CStr; 10] = [c"A", c"B", c"C", c"A.B", c"Grab", c"Grabs", c"Ré", c"", c"A..", c"\xff"];
const TEXTS: [&str; 4] = [
    r#"(actions: {"Grab": (roles: [(name: "A"), (name: "B", offset: (90, 0))], require_clear_slots: true)}, sets: {"Grabs": [(action: "Grab", owner_role: "A")]})"#,
    r#"{"sets": {"A": [{"action": "Grab", "owner_role": "B", "rules": ["C"], "required_target_tags": ["A"]}]}}"#,
    r#"{"actions": {"C": {"roles": [{"name": "A", "blocked_tags": ["N.E.W"]}, {"name": "B"}]}}, "sets": {"B": [{"action": "A", "owner_role": "A"}]}}"#,
    "(sets: ",
];
const UNTOUCHED: u8 = 0xCD;

/// One call's arguments. Most are sound, so that sequences get somewhere.
struct Arguments<'a> {
    bytes: Unstructured<'a>,
    /// What the call's pointers point to.
    kept: Vec<Box<dyn std::any::Any>>,
    /// Each output's memory, and how many of its bytes the call may write.
    outputs: Vec<(Vec<u64>, usize)>,
}

impl Arguments<'_> {
    fn below(&mut self, end: usize) -> usize {
        self.bytes.choose_index(end).unwrap_or(0)
    }

    fn is_odd(&mut self) -> bool {
        self.below(40) == 39
    }

    fn pick<T: Copy>(&mut self, usual: &[T], odd: &[T]) -> T {
        let choices = if self.is_odd() { odd } else { usual };
        choices[self.below(choices.len())]
    }

    fn id(&mut self) -> u32 {
        self.pick(&[1, 2, 3, 4, 1, 2], &[0, 9, 1 << 31, FRACAS_NONE])
    }

    fn number(&mut self) -> f32 {
        self.pick(&[90.0, 0.0, 1.0, 180.0, 400.0], &[-1.0, 1e-40, 3e38, f32::INFINITY, f32::NAN])
    }

    fn byte<T>(&mut self, kinds: usize) -> Given<T> {
        let byte = if self.is_odd() { self.below(256) } else { self.below(kinds) } as u8;
        unsafe { std::mem::transmute_copy(&byte) }
    }

    fn seal(&mut self, seal: u8) -> u8 {
        self.pick(&[seal], &[seal, 0])
    }

    fn name(&mut self) -> *const c_char {
        let names = NAMES.map(CStr::as_ptr);
        self.pick(&names[..7], &[names[7], names[8], names[9], null()])
    }

    fn role(&mut self, role: usize) -> *const c_char {
        if self.is_odd() { self.name() } else { NAMES[role % 3].as_ptr() }
    }

    fn list<T: 'static>(&mut self, count: usize, mut item: impl FnMut(&mut Self, usize) -> T) -> *const T {
        let items: Vec<T> = (0..count).map(|n| item(self, n)).collect();
        let first = items.as_ptr();
        self.kept.push(Box::new(items));
        if self.is_odd() { null() } else { first }
    }

    fn few<T: 'static>(&mut self, mut item: impl FnMut(&mut Self) -> T) -> (*const T, usize) {
        let count = self.below(4);
        (self.list(count, |it, _| item(it)), self.pick(&[count], &[count, usize::MAX]))
    }

    fn one<T: 'static>(&mut self, mut item: impl FnMut(&mut Self) -> T) -> *const T {
        self.list(1, |it, _| item(it))
    }

    fn rarely<T: 'static>(&mut self, item: impl FnMut(&mut Self) -> T) -> *const T {
        if self.below(4) == 3 { self.one(item) } else { null() }
    }

    fn names(&mut self) -> FracasNames {
        let (names, count) = if self.below(4) == 3 { self.few(Self::name) } else { (null(), 0) };
        FracasNames { names, count }
    }

    fn room<T>(&mut self, count: usize) -> *mut T {
        let bytes = count * size_of::<T>();
        let mut memory = vec![u64::from_ne_bytes([UNTOUCHED; 8]); bytes / 8 + 4];
        let first = memory.as_mut_ptr().cast();
        self.outputs.push((memory, bytes));
        if self.is_odd() { null_mut() } else { first }
    }

    fn out<T>(&mut self) -> *mut T {
        self.room(1)
    }

    /// A buffer, its capacity and its count.
    fn buffer<T>(&mut self) -> (*mut T, usize, *mut usize) {
        let capacity = self.pick(&[20_000 / size_of::<T>(), 20_000 / size_of::<T>(), 0, 1, 3], &[2]);
        (self.room(capacity), capacity, self.out())
    }

    fn pose(&mut self) -> FracasPose {
        FracasPose {
            position: [self.number().into(), self.number().into(), 0.0].into(),
            facing: [self.number(), 1.0, 0.0].into(),
        }
    }

    fn cast(&mut self) -> FracasCast {
        let roles = self.pick(&[2], &[0, 1, 3, 8]);
        FracasCast { ids: std::array::from_fn(|role| if role < roles { self.id() } else { FRACAS_NONE }) }
    }

    fn request(&mut self) -> FracasRequest {
        let usual = fracas_default_request(self.id(), FracasSet { id: self.id().div_ceil(2) });
        FracasRequest {
            gather_radius_cm: self.number(),
            fit_epsilon_cm: self.number(),
            teams: self.byte(3),
            excuse_busy: self.byte(2),
            anchor: self.rarely(Self::pose),
            seal: self.seal(usual.seal),
            ..usual
        }
    }

    fn action(&mut self) -> FracasActionDef {
        let count = self.pick(&[2, 3], &[0, 1, 9]);
        let roles = self.list(count, |it, n| {
            let usual = fracas_default_role_def(it.role(n));
            FracasRoleDef {
                required_tags: it.names(),
                forward_cm: it.number(),
                yaw: it.number(),
                seal: it.seal(usual.seal),
                ..usual
            }
        });
        FracasActionDef {
            face_toward: self.pick(&[null(), c"B".as_ptr()], &[c"A".as_ptr()]),
            max_slot_yaw: self.number(),
            anchor_mode: self.byte(2),
            require_clear_slots: self.byte(2),
            ..fracas_default_action_def(roles, count)
        }
    }

    fn picker(&mut self) -> FracasPickerDef {
        let (tag_scores, tag_score_count) = self.few(|it| FracasTagScore { tag: it.name(), score: it.number() });
        let usual = fracas_default_picker_def(self.byte(5));
        FracasPickerDef {
            tag_scores,
            tag_score_count,
            scorer: self.name(),
            radius_cm: self.number(),
            max_targets: self.id() / 2,
            ..usual
        }
    }

    fn row(&mut self) -> FracasRowDef {
        let action = if self.below(3) == 2 { self.name() } else { c"Grab".as_ptr() };
        let usual = fracas_default_row_def(action, self.role(0));
        FracasRowDef {
            blocked_target_tags: self.names(),
            rules: self.names(),
            picker: self.rarely(Self::picker),
            weight: self.number(),
            ..usual
        }
    }

    /// Its memory is as large as it claims, unless the claim is one that can be seen to be false.
    fn column<T: 'static>(
        &mut self,
        count: usize,
        is_required: bool,
        value: impl FnMut(&mut Self, usize) -> T,
    ) -> FracasColumn {
        if !is_required && self.below(2) == 0 {
            return FracasColumn::default();
        }
        let size = size_of::<T>();
        fracas_column(
            self.list(count, value).cast(),
            self.pick(&[size], &[0, size - 1, usize::MAX]),
            self.pick(&[size], &[0, 1, 3, size]),
        )
    }

    fn bodies(&mut self) -> FracasBodies {
        let count = self.pick(&[5, 6], &[0, 1, 300]);
        FracasBodies {
            count: self.pick(&[count], &[count, usize::MAX]),
            positions: self.column(count, true, |it, _| it.pose().position),
            facings: self.column(count, true, |it, _| it.pose().facing),
            ids: self.column(count, false, |it, n| it.pick(&[n as u32], &[1, FRACAS_NONE])),
            teams: self.column(count, false, |it, _| it.id() as u8),
            flags: self.column(count, false, |it, _| it.id() as u16),
            tags: self.column(count, false, |it, _| [it.pick(&[0, 1], &[5, 99]), 0]),
            busy: self.column(count, false, |it, _| it.is_odd()),
            targetable: self.column(count, false, |it, _| it.id()),
            radii_cm: self.column(count, false, |it, _| it.number()),
            seconds_to_impact: self.column(count, false, |it, _| f64::from(it.number())),
            targets: self.column(count, false, |it, _| it.id()),
        }
    }
}

unsafe extern "C" fn allows(_: *mut c_void, asker: u32, body: u32) -> Given<bool> {
    Given::new(asker % 2 != body % 2)
}

unsafe extern "C" fn score(_: *mut c_void, _: u32, body: u32) -> f32 {
    1.0 / (body % 3) as f32
}

unsafe extern "C" fn blocks(_: *mut c_void, slot: *const FracasPoint, _: f32) -> Given<bool> {
    Given::new((*slot).x > 300.0)
}

unsafe fn call(c: Kernel, it: &mut Arguments) -> FracasStatus {
    macro_rules! listing {
        ($function:ident($($argument:expr),*)) => {{
            let (first, capacity, count) = it.buffer();
            $function(c, $($argument,)* first, capacity, count)
        }};
    }
    let (tag, action, set) = (FracasTag { id: it.id() }, FracasAction { id: it.id() / 2 }, FracasSet { id: it.id() });
    let (row, picker) = (FracasRow { id: it.id().div_ceil(2) }, FracasPicker { id: it.id() / 2 });
    let (context, thread_safe) = (null_mut(), Given::new(true));
    match it.below(52) {
        0 | 1 => {
            let text = it.pick(&TEXTS, &[""]);
            fracas_add_text(c, it.name(), text.as_ptr().cast(), it.pick(&[text.len()], &[text.len() / 2, usize::MAX]))
        }
        2 | 3 => fracas_load(c, it.one(Arguments::bodies), it.out()),
        4 => fracas_add_tag(c, it.name(), it.out()),
        5 => fracas_add_action(c, it.name(), it.one(Arguments::action), it.out()),
        6 | 7 => {
            let (rows, count) = it.few(Arguments::row);
            fracas_add_set(c, it.name(), rows, count, it.out())
        }
        8 => fracas_add_picker(c, it.one(Arguments::picker), it.out()),
        9 => fracas_with_picker(c, set, picker, it.out()),
        10 => fracas_solo_set(c, action, it.role(1), it.out()),
        kind @ 11..=15 => {
            let (numbers, count) = it.few(Arguments::id);
            match kind {
                11 => fracas_join_sets(c, numbers.cast(), count, it.out()),
                12 => fracas_set_flag_tags(c, numbers.cast(), count),
                13 => fracas_set_tags(c, it.id(), numbers.cast(), count),
                14 => fracas_set_never_enemies(c, it.id(), numbers, count),
                _ => {
                    let body = it.one(|it| FracasBody {
                        pose: it.pose(),
                        radius_cm: it.number(),
                        ..fracas_default_body(it.id())
                    });
                    fracas_insert(c, body, numbers.cast(), count)
                }
            }
        }
        16 => fracas_remove(c, it.id()),
        17 => fracas_set_pose(c, it.id(), it.one(Arguments::pose)),
        18 => fracas_set_busy(c, it.id(), it.byte(2)),
        19 => fracas_set_targetable(c, it.id(), it.byte(2)),
        20 => fracas_set_team(c, it.id(), it.id()),
        21 => fracas_set_target(c, it.id(), it.id()),
        22 => fracas_set_seconds_to_impact(c, it.id(), it.number()),
        23 => fracas_set_radius(c, it.id(), it.number()),
        24 => {
            let rule = it.one(|it| FracasRule {
                context,
                allows_candidate: it.pick(&[Some(allows as _)], &[None]),
                allows_cast: None,
                thread_safe,
            });
            fracas_set_rule(c, it.name(), rule)
        }
        25 => fracas_set_scorer(c, it.name(), it.one(|_| FracasScorer { context, score: Some(score), thread_safe })),
        26 => fracas_set_walls(c, it.one(|_| FracasWalls { context, blocks: Some(blocks), thread_safe })),
        27 => fracas_get_body(c, it.id(), it.out()),
        28 => fracas_has_tag(c, it.id(), tag, it.out()),
        29 => fracas_get_action(c, it.name(), it.out()),
        30 => fracas_get_set(c, it.name(), it.out()),
        31 => fracas_get_role(c, action, it.name(), it.out()),
        32 => fracas_get_row_info(c, row, it.out()),
        33 => listing!(fracas_get_ids()),
        34 => listing!(fracas_get_left_out()),
        35 => listing!(fracas_get_rows(set)),
        36 => listing!(fracas_get_tag_name(tag)),
        37 => listing!(fracas_get_action_name(action)),
        38 => listing!(fracas_get_role_name(action, it.id().wrapping_sub(1))),
        39 => listing!(fracas_ranked(it.one(Arguments::request))),
        40 => listing!(fracas_targets(it.id(), picker, it.byte(3))),
        41 => listing!(fracas_slots(row, it.one(Arguments::cast), it.rarely(Arguments::pose), it.out())),
        42 => listing!(fracas_slots_at(action, it.one(Arguments::pose), it.out())),
        43 => fracas_check(c, row, it.one(Arguments::cast), it.rarely(Arguments::pose), it.byte(2), it.out()),
        44 => {
            let (areas, count) =
                it.few(|it| FracasArea { pose: it.pose(), radius_cm: it.number(), half_angle: it.number() });
            listing!(fracas_gather(areas, count, it.room(count.min(3))))
        }
        45 => listing!(fracas_explain_find(it.one(Arguments::request), it.byte(2))),
        50 => listing!(fracas_sketch_search(it.one(Arguments::request), row)),
        51 => {
            let (slots, count) = it.few(Arguments::pose);
            listing!(fracas_sketch_slots(action, it.one(Arguments::cast), it.one(Arguments::pose), slots, count))
        }
        kind => {
            let ((requests, count), capacity) = (it.few(Arguments::request), it.pick(&[3], &[0, 1]));
            match kind {
                46 => fracas_find(c, requests, count, it.room(capacity), capacity),
                47 => fracas_pair(c, requests, count, 1, 2, it.room(capacity), capacity),
                48 => listing!(fracas_explain_pair(requests, count, 1, 2, it.below(3), it.byte(2))),
                _ => listing!(fracas_capture(requests, count, 1, 2, it.byte(2))),
            }
        }
    }
}

/// What can be seen of a kernel: its tags, rows and bodies, and why each set answers as it does.
unsafe fn state(c: Kernel) -> Vec<String> {
    let mut seen = vec![format!("{:?}", listed(|out, room, count| fracas_get_left_out(c, out, room, count)))];
    let mut note = |call: &dyn Fn(*mut c_char, usize, *mut usize) -> FracasStatus| {
        let mut text = vec![0; 1 << 16];
        let is_written = call(text.as_mut_ptr(), text.len(), null_mut()) == FracasStatus::Ok;
        seen.push(if is_written { CStr::from_ptr(text.as_ptr()).to_string_lossy().into_owned() } else { message() });
    };
    for id in 1..8 {
        let request = &fracas_default_request(1 + id % 2, FracasSet { id });
        note(&|out, room, count| fracas_get_tag_name(c, FracasTag { id }, out, room, count));
        note(&|out, room, count| fracas_get_action_name(c, FracasAction { id }, out, room, count));
        note(&|out, room, count| fracas_get_row_set_name(c, FracasRow { id }, out, room, count));
        note(&|out, room, count| fracas_explain_find(c, request, Given::new(FracasStyle::Plain), out, room, count));
        note(&|out, room, count| fracas_capture(c, request, 1, 0, 0, Given::new(FracasSyntax::Json), out, room, count));
    }
    seen
}

/// Makes the calls that the bytes describe, and returns their statuses.
pub fn drive(bytes: &[u8]) -> Vec<FracasStatus> {
    let (ledger, mut rest, mut statuses) = (Ledger::default(), bytes, Vec::new());
    let reserved_bytes = bytes.len() % 3 * 20_000;
    let kernels =
        [FracasKernelDef { allocator: ledger.allocator(), reserved_bytes, ..usual() }, usual()].map(Owned::new);
    while !rest.is_empty() {
        let attempt = |c| {
            let mut it = Arguments { bytes: Unstructured::new(rest), kept: Vec::new(), outputs: Vec::new() };
            let status = unsafe { call(c, &mut it) };
            assert!(!matches!(status, FracasStatus::Panicked | FracasStatus::InUse), "{}", message());
            for (memory, room) in &it.outputs {
                // A failed call may give a count, and nothing else.
                let is_count = status == FracasStatus::ShortBuffer && *room == size_of::<usize>();
                let written = if status == FracasStatus::Ok || is_count { *room } else { 0 };
                let beyond = &bytemuck::cast_slice::<_, u8>(memory)[written..];
                assert!(beyond.iter().all(|&byte| byte == UNTOUCHED), "{status:?} wrote where it must not");
            }
            (status, it.bytes.take_rest())
        };
        let (status, after) = attempt(kernels[0].0);
        if matches!(status, FracasStatus::Ok | FracasStatus::LeftOut) {
            assert_eq!(attempt(kernels[1].0).0, status);
        }
        statuses.push(status);
        rest = after;
    }
    unsafe { assert_eq!(state(kernels[0].0), state(kernels[1].0)) };
    drop(kernels);
    assert!(ledger.live.lock().unwrap().is_empty());
    statuses
}

#[test]
fn a_failed_call_changes_nothing() {
    let mut statuses = Vec::new();
    for seed in 0..200 {
        let mut dice = oorandom::Rand32::new(seed);
        statuses.extend(drive(&Vec::from_iter((0..6000).map(|_| dice.rand_u32() as u8))));
    }
    use FracasStatus::*;
    for status in [Ok, BadArgument, NotFound, BadText, ShortBuffer, LeftOut] {
        let count = statuses.iter().filter(|&&it| it == status).count();
        assert!(count >= 10, "only {count} calls ended in {status:?}");
    }
}
