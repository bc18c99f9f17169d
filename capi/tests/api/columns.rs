//! Every type of column loads the same bodies, from any stride and alignment.

use std::ptr::null_mut;

use fracas_c::*;

use crate::support::*;

/// More than two blocks.
const COUNT: usize = 600;

/// Packs values at an odd address and stride, the last one ending with the allocation.
fn scattered(bytes: &mut Vec<Vec<u8>>, value: impl Fn(usize) -> Vec<u8>) -> FracasColumn {
    let packed: Vec<u8> = (0..COUNT).flat_map(|n| [vec![0xEE; 3], value(n)].concat()).collect();
    let (size, first) = (value(0).len(), packed[3..].as_ptr());
    bytes.push(packed);
    fracas_column(first.cast(), size + 3, size)
}

fn integer(value: u32, size: usize) -> Vec<u8> {
    match size {
        1 => vec![value as u8],
        2 => (value as u16).to_ne_bytes().into(),
        _ => value.to_ne_bytes().into(),
    }
}

fn numbers(values: &[f64], are_doubles: bool) -> Vec<u8> {
    values
        .iter()
        .flat_map(|&it| if are_doubles { it.to_ne_bytes().to_vec() } else { (it as f32).to_ne_bytes().into() })
        .collect()
}

#[test]
fn every_size_of_value_reads_back() {
    let team = |n: usize| [0, 200, FRACAS_NONE][n % 3];
    let impact = |n: usize| [0.25, -3.0, f64::INFINITY, 0.0][n % 4];
    for (size, doubles, parts, has_tags) in
        [(1, false, 3, false), (2, true, 3, false), (4, false, 4, true), (1, true, 4, true)]
    {
        let (Owned(c), bytes) = (&Owned::new(usual()), &mut Vec::new());
        unsafe {
            let [flagged, listed, unreached] =
                [c"A.B", c"C", c"D"].map(|name| got(|tag| fracas_add_tag(*c, name.as_ptr(), tag)));
            ok(fracas_set_flag_tags(*c, &flagged, 1));
            let tags: Vec<_> =
                (0..COUNT).map(|n| [[listed, FracasTag::default()][n % 2], FracasTag::default(), unreached]).collect();
            let bodies = FracasBodies {
                count: COUNT,
                positions: scattered(bytes, |n| numbers(&[n as f64, -2.5, 7.0, f64::NAN][..parts], doubles)),
                facings: scattered(bytes, |n| numbers(&[1.0, n as f64, 0.0, f64::NAN][..parts], doubles != has_tags)),
                ids: scattered(bytes, |n| integer(9000 - n as u32, size.max(2))),
                teams: scattered(bytes, |n| integer(team(n), size)),
                flags: scattered(bytes, |n| integer(n as u32, size)),
                tags: if has_tags { column(&tags) } else { FracasColumn::default() },
                busy: scattered(bytes, |n| integer(n as u32 % 5, size)),
                targetable: scattered(bytes, |n| integer(n as u32 % 7, size)),
                radii_cm: scattered(bytes, |n| numbers(&[n as f64], doubles)),
                seconds_to_impact: scattered(bytes, |n| numbers(&[impact(n)], doubles)),
                targets: scattered(bytes, |n| integer(team(n + 1), size)),
            };
            assert_eq!(got(|left_out| fracas_load(*c, &bodies, left_out)), 0);
            for n in 0..COUNT {
                let id = 9000 - n as u32;
                let it = got(|body| fracas_get_body(*c, id, body));
                assert_eq!(
                    it.pose,
                    FracasPose { position: [n as f64, -2.5, 7.0].into(), facing: [1.0, n as f32, 0.0].into() }
                );
                assert_eq!((it.team, it.target, it.radius_cm), (team(n), team(n + 1), n as f32));
                assert_eq!(it.seconds_to_impact, [0.25, -1.0, -1.0, 0.0][n % 4]);
                assert_eq!((it.busy.assume_init(), it.targetable.assume_init()), (n % 5 != 0, n % 7 != 0));
                let held = [flagged, listed, unreached].map(|tag| got(|held| fracas_has_tag(*c, id, tag, held)));
                assert_eq!(held, [n % 2 == 1, has_tags && n % 2 == 0, false]);
            }
        }
    }
}

#[test]
fn columns_that_are_not_given_take_a_default_bodys_values() {
    let (Owned(c), vectors) = (&Owned::new(usual()), [[1.0_f32, 0.0, 0.0]; COUNT]);
    let bodies =
        FracasBodies { count: COUNT, positions: column(&vectors), facings: column(&vectors), ..Default::default() };
    unsafe {
        ok(fracas_load(*c, &bodies, null_mut()));
        assert_eq!(listed(|ids, room, count| fracas_get_ids(*c, ids, room, count)), Vec::from_iter(0..COUNT as u32));
        let fields = |it: FracasBody| {
            (it.team, it.target, it.radius_cm, it.seconds_to_impact, it.busy.assume_init(), it.targetable.assume_init())
        };
        assert_eq!(
            fields(got(|body| fracas_get_body(*c, 599, body))),
            (FRACAS_NONE, FRACAS_NONE, 35.0, -1.0, false, true)
        );
        assert_eq!(fields(fracas_default_body(1)), (FRACAS_NONE, FRACAS_NONE, 35.0, -1.0, false, true));
        ok(fracas_load(*c, &FracasBodies::default(), null_mut()));
        assert_eq!(listed(|ids, room, count| fracas_get_ids(*c, ids, room, count)), [0; 0]);
    }
}

#[test]
fn flawed_bodies_are_listed_and_fail_nothing() {
    let (Owned(c), ahead) = (&Owned::new(usual()), [1.0, 0.0, 0.0]);
    let ids = [1, 2, 3, 4, 5, 5, FRACAS_NONE, 8];
    let (mut positions, mut facings, mut radii, mut impacts) = ([ahead; 8], [ahead; 8], [1.0; 8], [1.0; 8]);
    (positions[0][2], facings[1][0], radii[2], impacts[3]) = (f64::INFINITY, 0.0, -1.0, f64::NAN);
    let bodies = FracasBodies {
        count: 8,
        ids: column(&ids),
        positions: column(&positions),
        facings: column(&facings),
        radii_cm: column(&radii),
        seconds_to_impact: column(&impacts),
        ..Default::default()
    };
    unsafe {
        assert_eq!(got(|left_out| fracas_load(*c, &bodies, left_out)), 7);
        let left_out = listed(|out, room, count| fracas_get_left_out(*c, out, room, count));
        use FracasFlaw::*;
        let flaws = [Position, Facing, Radius, Impact, RepeatedId, RepeatedId, NoId];
        assert_eq!(left_out, Vec::from_iter(ids.into_iter().zip(flaws).map(|(id, flaw)| FracasLeftOut { id, flaw })));
        assert_eq!(fracas_set_pose(*c, FRACAS_NONE, &at(0.0, 0.0)), FracasStatus::BadArgument);
        let (area, ends) = (FracasArea { pose: at(0.0, 0.0), radius_cm: 1e6, half_angle: 180.0 }, &raw mut radii);
        assert_eq!(listed(|ids, room, count| fracas_gather(*c, &area, 1, ends.cast(), ids, room, count)), [8]);
    }
}
