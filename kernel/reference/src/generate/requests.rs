//! Who asks for what.

use fracas_kernel::Teams;
use fracas_kernel::scene::{AnchorDef, CharacterDef, RequestDef, Scene};

use super::actions::any_required_role;
use super::dice::Dice;
use super::tags::Vocabulary;
use super::{Style, layout, rows};

pub fn requests(dice: &mut Dice, style: Style, scene: &Scene, vocabulary: &Vocabulary) -> Vec<RequestDef> {
    if scene.characters.is_empty() {
        return Vec::new();
    }
    let mut requests = Vec::new();
    // A varied scene is sometimes asked as a crowd too, since that alone must not make it count as plain.
    if style == Style::Plain || dice.one_in(4) {
        let mut shared = plain_request(dice, scene, &scene.characters[0]);
        if dice.one_in(2) {
            shared.sets = Some(scene.sets.keys().cloned().collect());
        }
        let has_exceptions = dice.one_in(2);
        for asker in &scene.characters {
            if has_exceptions && dice.one_in(12) {
                requests.extend(dice.maybe(2, |dice| varied_request(dice, scene, asker, vocabulary)));
            } else {
                requests.push(RequestDef { asker: asker.id, ..shared.clone() });
            }
        }
        if dice.one_in(3) {
            requests.extend(dice.several(1, 3, |dice| RequestDef {
                asker: dice.pick_from(scene.characters.iter()).id,
                ..shared.clone()
            }));
        }
    } else {
        requests = dice.several(1, scene.characters.len() + 3, |dice| {
            let asker = dice.pick_from(scene.characters.iter());
            varied_request(dice, scene, asker, vocabulary)
        });
    }
    if dice.one_in(2) {
        dice.shuffle(&mut requests);
    }
    requests
}

fn plain_request(dice: &mut Dice, scene: &Scene, asker: &CharacterDef) -> RequestDef {
    let sets = dice.several(1, 2, |dice| dice.pick_from(scene.sets.keys()));
    RequestDef {
        gather_radius: dice.range(),
        gather_half_angle: dice.half_angle(),
        teams: dice.pick(&[Teams::Enemies, Teams::Enemies, Teams::Enemies, Teams::Allies, Teams::Any, Teams::Any]),
        fit_epsilon: dice.number(&[25.0, 25.0, 0.0, 50.0, 1e9], 0.0, 100.0),
        excuse_busy: dice.one_in(8),
        ..RequestDef::new(asker.id, sets)
    }
}

fn varied_request(dice: &mut Dice, scene: &Scene, asker: &CharacterDef, vocabulary: &Vocabulary) -> RequestDef {
    let mut request = plain_request(dice, scene, asker);
    if dice.one_in(8) {
        let (name, action) = dice.pick_from(scene.actions.iter());
        request.sets = None;
        request.action = Some(name.clone());
        request.owner_role = Some(any_required_role(dice, action).into());
    } else if dice.one_in(50) {
        request.sets = Some(Vec::new());
    }
    request.picker = dice.maybe(8, |dice| rows::picker(dice, vocabulary));
    request.anchor = dice.maybe(6, |dice| {
        let host = if dice.one_in(8) { dice.pick_from(scene.characters.iter()) } else { asker };
        AnchorDef { position: layout::beside(dice, host.position), yaw: dice.yaw(), facing: dice.facing() }
    });
    request
}
