//! What the sample hosts must print is what the Rust API gives. Their own runs are compared with the same files.

use std::fmt::Write;

use fracas_format::Source;
use fracas_kernel::{Answer, Body, Draw, Frame, Hooks, Kernel, Request, SetId, Walls};

const STAGGERED: u32 = 1;
const COUNTERABLE: u32 = 2;
const DRAW: Draw = Draw { seed: 1, tick: 0 };

fn kernel() -> (Kernel, SetId) {
    let mut kernel = Kernel::new(Frame::UNREAL);
    Source::from_bytes("moves.ron", include_bytes!("../../../hosts/moves.ron")).unwrap().add_to(&mut kernel).unwrap();
    let flags = ["State.Staggered", "Attack.Counterable"].map(|name| kernel.tag(name).unwrap());
    kernel.set_flag_tags(&flags).unwrap();
    let moves = kernel.set("Moves").unwrap();
    (kernel, moves)
}

#[test]
fn the_skirmish() {
    struct Wall;
    impl Walls for Wall {
        fn blocks(&self, [_, right, _]: [f64; 3], radius: f32) -> bool {
            (right + 550.0).abs() < radius.into()
        }
    }
    let (mut kernel, moves) = kernel();
    let feet = [[0.0, 0.0], [0.0, 600.0], [0.0, -530.0], [150.0, 40.0], [30.0, 720.0], [140.0, -500.0]];
    for ((id, [x, y]), flags) in (1..).zip(feet).zip([0, 0, 0, STAGGERED, COUNTERABLE, STAGGERED]) {
        let team = Some(u32::from(id > 3));
        kernel.insert(Body { team, flags, ..Body::new(id, [x, y, 0.0], [1.0, 0.0, 0.0]) }).unwrap();
    }
    let (mut answers, mut printed) = (Vec::new(), String::new());
    let requests = [1, 2, 3].map(|id| Request::new(id, moves));
    kernel.pair(requests, DRAW, Hooks { walls: Some(&Wall), ..Hooks::NONE }, &mut answers).unwrap();
    for (asker, answer) in (1..).zip(answers) {
        let Ok(pick) = answer.inspect_err(|refusal| writeln!(printed, "{asker}: {refusal}").unwrap()) else { continue };
        writeln!(printed, "{asker}: {}, fit {:.2} cm", kernel.row(pick.row).unwrap().def().action, pick.fit).unwrap();
        for (role, id) in pick.cast.members() {
            let [ahead, right, _] =
                kernel.slots(pick.row, pick.cast, None).unwrap()[role].position.map(|cm| cm / 100.0);
            writeln!(printed, "  {id} goes {ahead:.2} m ahead, {right:.2} m right").unwrap();
        }
    }
    assert!(printed.lines().eq(include_str!("../../../hosts/expected/skirmish.txt").lines()), "{printed}");
}

#[test]
fn the_battles_first_tick() {
    let (mut kernel, moves) = kernel();
    let recruit = |n: usize| {
        let id = n as u32;
        let dice = id.wrapping_mul(2_654_435_761) >> 8;
        let feet = [id % 100 * 150 + dice % 100, id / 100 * 150 + dice / 100 % 100, 0];
        let flags = if id.is_multiple_of(7) { STAGGERED } else { COUNTERABLE * u32::from(id.is_multiple_of(5)) };
        Body { team: Some(dice / 7 % 2), flags, ..Body::new(id, feet, [f64::from(dice % 3) - 1.0, 1.0, 0.0]) }
    };
    kernel.load(10_000, recruit).unwrap();
    let (request, mut answers) = (|id| Request::new(id, moves), Vec::<Answer>::new());
    kernel.find((0..10_000).map(request), Hooks::NONE, &mut answers).unwrap();
    let askers: Vec<_> = (0..10_000).step_by(4).filter(|&id| answers[id as usize].is_ok()).map(request).collect();
    kernel.pair(askers, DRAW, Hooks::NONE, &mut answers).unwrap();

    let ids = answers.iter().flatten().flat_map(|pick| pick.cast.members());
    let checksum = ids.fold(0_u32, |sum, (_, id)| sum.wrapping_mul(31).wrapping_add(id));
    let printed = format!("{} casts, checksum {checksum}", answers.iter().flatten().count());
    assert_eq!(include_str!("../../../hosts/expected/battle.txt").lines().next(), Some(&*printed));
}
