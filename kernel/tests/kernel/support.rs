//! What several test files set up.

use fracas_kernel::{ActionDef, Answer, Body, Draw, Frame, Hooks, Kernel, Refusal, Request, RoleDef, RowDef, SetId};

pub const AHEAD: [f32; 3] = [1.0, 0.0, 0.0];

/// The attacker stays put, and the victim stands at an offset, facing back.
pub fn duel(offset: [f32; 2]) -> ActionDef {
    ActionDef::new([RoleDef::new("Attacker"), RoleDef { offset, yaw: 180.0, ..RoleDef::new("Victim") }])
}

pub fn row() -> RowDef {
    RowDef::new("Move", "Attacker")
}

/// A kernel with one action, "Move", and one set.
pub fn kernel_with(frame: Frame, action: ActionDef, rows: impl IntoIterator<Item = RowDef>) -> (Kernel, SetId) {
    let mut kernel = Kernel::new(frame);
    kernel.add_action("Move", action).unwrap();
    let set = kernel.add_set("Moves", rows).unwrap();
    (kernel, set)
}

/// A kernel whose one row wants a victim 110 cm ahead, and teamless bodies with ids from 1.
pub fn duel_among(feet: &[[f32; 3]]) -> (Kernel, SetId) {
    let (mut kernel, set) = kernel_with(Frame::UNREAL, duel([110.0, 0.0]), [row()]);
    place(&mut kernel, feet);
    (kernel, set)
}

/// Teamless bodies with ids from 1, facing +X.
pub fn place(kernel: &mut Kernel, feet: &[[f32; 3]]) {
    kernel.load(feet.len(), |n| Body::new(n as u32 + 1, feet[n], AHEAD)).unwrap();
}

pub fn find(kernel: &mut Kernel, requests: &[Request]) -> Vec<Answer> {
    let mut answers = Vec::new();
    kernel.find(requests, Hooks::NONE, &mut answers).unwrap();
    answers
}

pub fn pair(kernel: &mut Kernel, requests: &[Request], tick: u64) -> Vec<Answer> {
    let mut answers = Vec::new();
    kernel.pair(requests, Draw { seed: 0, tick }, Hooks::NONE, &mut answers).unwrap();
    answers
}

/// The id in the second role.
pub fn victim(answer: &Answer) -> Result<u32, Refusal> {
    answer.map(|pick| pick.cast.get(1).unwrap())
}

pub fn victims(answers: &[Answer]) -> Vec<Result<u32, Refusal>> {
    answers.iter().map(victim).collect()
}

pub fn find_victim(kernel: &mut Kernel, request: Request) -> Result<u32, Refusal> {
    victim(&find(kernel, &[request])[0])
}

pub fn names(names: &[&str]) -> Vec<String> {
    names.iter().map(|&name| name.to_owned()).collect()
}
